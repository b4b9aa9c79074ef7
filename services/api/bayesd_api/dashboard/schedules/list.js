// The project's schedules.

import { path } from "../lib/address.js";
import { session } from "../lib/api.js";
import { fitName, when } from "../lib/format.js";
import { Heading, List, statusOf } from "../lib/page.js";
import { NUMBER, below } from "../lib/table.js";
import { html } from "../lib/view.js";
import { particulars } from "../model/definition.js";

export function timing({ paused, cron_in_words, timezone, on_new_version }) {
  const times = [
    cron_in_words && `${cron_in_words} (${timezone})`,
    on_new_version && "On each new version of the data",
  ];
  const running = times.filter(Boolean).join(". ") || "By hand";
  return paused ? `Paused. Otherwise: ${running}` : running;
}

const COLUMNS = [
  [
    "Schedule",
    (each) => [html`<a href=${path`#/schedules/${each.id}`}>${fitName(each)}</a>`, below(particulars(each))],
    "name",
  ],
  ["Runs", timing, "name"],
  ["Last run", ({ last_run }) => last_run && [statusOf(last_run), below(when(last_run.created_at))]],
  ["Next run", (each) => each.next_run_at && when(each.next_run_at), NUMBER],
];

export const SchedulesPage = () => html`
  <${Heading} title="Schedules" />
  <p class="hint">
    A schedule fits a model again as its data grows.${" "}
    ${session.canWrite && html`
      To make one, open <a href="#/fits">a fit</a> and choose “Schedule”.
    `}
  </p>
  <${List} route="schedules" columns=${COLUMNS} />
`;
