// One schedule: its runs, and the course of each estimate across them.

import { DatasetLink } from "../data/references.js";
import { kept, path } from "../lib/address.js";
import { Action, Answer, Ask, Paged, useAnswer } from "../lib/answers.js";
import { ask, post, session } from "../lib/api.js";
import { Select } from "../lib/fields.js";
import { Figure } from "../lib/figure.js";
import { count, fitName, share, when } from "../lib/format.js";
import { Notes, Refusal } from "../lib/messages.js";
import { Delete, Fact, Heading, statusOf } from "../lib/page.js";
import { NUMBER, Table, below, estimateColumns } from "../lib/table.js";
import { html } from "../lib/view.js";
import { Definition } from "../model/definition.js";
import { timing } from "./list.js";

const TRIGGERS = { created: "first run", cron: "by the clock", version: "new data", manual: "by hand" };

const runLink = ({ number, fit, fit_deleted }) =>
  fit && !fit_deleted ? html`
    <a href=${path`#/fits/${fit}`}>Run ${number}</a>
  ` : (
    [`Run ${number}`, below(fit_deleted && "fit deleted")]
  );

const outcomeOf = (run) => html`
  ${statusOf(run)}
  <${Notes} texts=${run.flags.map((flag) => flag.message)} />
  ${run.error && html`<${Refusal} error=${run.error} />`}
`;

const RUN_COLUMNS = [
  ["Run", runLink, "unbroken"],
  ["Started", (run) => [when(run.created_at), below(TRIGGERS[run.trigger])], "unbroken"],
  [
    "Data",
    (run) => [`version ${run.version}`, below(run.rows_used && `${count(run.rows_used)} rows`)],
    "unbroken",
  ],
  ["Outcome", outcomeOf, "name"],
];

export function SchedulePage({ id }) {
  const route = path`schedules/${id}`;
  return html`
    <${Ask} live route=${route}>
      ${(schedule) => html`<${Schedule} route=${route} schedule=${schedule} />`}
    <//>
  `;
}

function Schedule({ route, schedule }) {
  const command = (label, verb) => html`<${Action} work=${() => post(`${route}/${verb}`)}>${label}<//>`;
  return html`
    <${Heading} title=${fitName(schedule)}>
      <${Delete} route=${route} sure="Delete this schedule and its history? Its fits stay." />
    <//>
    <${Definition} of=${schedule}>
      <${Fact} term="Data"><${DatasetLink} dataset=${schedule.dataset} /><//>
      <${Fact} term="Runs">${timing(schedule)}<//>
      <${Fact} term="Next">${schedule.next_run_at && when(schedule.next_run_at)}<//>
    <//>
    ${session.canWrite && html`
      <div class="actions">
        ${command("Run now", "runs")}
        ${schedule.paused ? command("Resume", "resume") : command("Pause", "pause")}
      </div>
    `}
    <${Paged} route=${`${route}/runs`}>
      ${(runs) => html`
        <div class="split">
          <section>
            <h2>History</h2>
            <${History}
              route=${route}
              subject=${fitName(schedule)}
              edition=${runs.find((run) => run.finished_at)?.number ?? 0}
            />
          </section>
          <section>
            <h2>Runs</h2>
            <${Table} columns=${RUN_COLUMNS} rows=${runs} />
          </section>
        </div>
      `}
    <//>
  `;
}

/** `edition` is the last run that has ended. */
function History({ route, subject, edition }) {
  const course = ({ results }) => {
    if (!results.length) return html`<p class="hint">No run has estimates yet.</p>`;
    const names = [
      ...new Set(
        [...results.filter((row) => row.kind !== "parameter"), ...results].map((row) => row.name),
      ),
    ];
    const chosen = kept("quantity", names[0]);
    const own = results.filter((row) => row.name === chosen.value).reverse();
    const columns = [
      ["Run", (row) => `Run ${row.run}`],
      ...estimateColumns({ probability: own[0]?.probability }),
      own.some((row) => row.post_prob != null) && [
        "Probability",
        (row) => share(row.post_prob),
        NUMBER,
      ],
    ];
    return html`
      <${Select} label="Quantity" of=${chosen} choices=${[...names, ["", "all together"]]} />
      <${Figure}
        title="History"
        subject=${subject}
        edition=${edition}
        route=${`${route}/history/plot`}
        query=${{ name: chosen.value || null }}
      />
      ${own.length > 0 && html`<${Table} columns=${columns} rows=${own} />`}
    `;
  };
  return html`
    <${Answer} to=${useAnswer((options) => ask(`${route}/history`, options), edition)}>${course}<//>
  `;
}
