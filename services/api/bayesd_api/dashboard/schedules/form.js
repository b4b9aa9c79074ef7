// Making a schedule from a fit.

import { exampleOf, keptHypotheses } from "../fit/hypotheses.js";
import { keptMeans, meansRequest } from "../fit/means.js";
import { here, kept } from "../lib/address.js";
import { Check, Items, Options, Select, Text } from "../lib/fields.js";
import { fitName } from "../lib/format.js";
import { Create } from "../lib/page.js";
import { number, withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";

const CLOCKS = {
  "": "never",
  hourly: "every hour",
  daily: "every day",
  weekly: "every week",
  monthly: "on the 1st of each month",
  cron: "as a cron line says",
};
const DAYS = {
  mon: "Monday",
  tue: "Tuesday",
  wed: "Wednesday",
  thu: "Thursday",
  fri: "Friday",
  sat: "Saturday",
  sun: "Sunday",
};

function cronOf({ clock, time, day, cron }) {
  const at = time.split(":").reverse().map(Number).join(" ");
  return {
    hourly: "0 * * * *",
    daily: `${at} * * *`,
    weekly: `${at} * * ${day}`,
    monthly: `${at} 1 * *`,
    cron: cron.trim(),
  }[clock];
}

export function NewSchedule({ fit, summary, model, how }) {
  const form = kept("schedule", {
    name: fit.name ?? "",
    on_new_version: true,
    clock: "",
    time: "06:00",
    day: "mon",
    cron: "",
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    followed: keptHypotheses().value.map((hypothesis) => ({ hypothesis })),
    means: false,
  });
  const { name, on_new_version, clock, timezone, means } = form.value;
  const request = () => {
    const followed = form.value.followed.filter(({ hypothesis }) => hypothesis?.trim());
    const watched = followed.map(({ hypothesis, watch }) => ({ hypothesis, threshold: number(watch) }));
    // Without their versions, the matrices follow the latest as the data does.
    const matrices = Object.entries(fit.model.data2).map(([name, { dataset }]) => [name, dataset]);
    return {
      ...withoutEmpty({ name: name.trim() }),
      dataset: fit.dataset,
      model: { ...fit.model, data2: Object.fromEntries(matrices) },
      sampler: fit.sampler,
      on_new_version,
      cron: cronOf(form.value),
      timezone,
      hypotheses: followed.map(({ hypothesis }) => hypothesis),
      watch: watched.filter(({ threshold }) => threshold != null),
      effects: means ? { Means: meansRequest(keptMeans(model).value, model, how) } : {},
    };
  };
  return html`
    <${Create} route="schedules" request=${request} section="schedules" label="Save the schedule">
      <p class="hint">
        Fit this model again as the data grows, and follow each estimate across the runs. The first run
        starts at once.
      </p>
      <${Text} prose label="Name" of=${form.at("name")} maxlength="200" placeholder=${fitName(fit)} />
      <h2>When</h2>
      <${Check} label="On each new version of the data" of=${form.at("on_new_version")} />
      <div class="fields">
        <${Select} label="By the clock" of=${form.at("clock")} choices=${CLOCKS} />
        ${clock === "weekly" && html`<${Select} label="Day" of=${form.at("day")} choices=${DAYS} />`}
        ${["daily", "weekly", "monthly"].includes(clock) && html`
          <${Text} prose required type="time" label="Time" of=${form.at("time")} />
        `}
        ${clock === "cron" && html`
          <${Text} required label="Cron line" of=${form.at("cron")} placeholder="0 6 * * mon-fri" />
        `}
        ${clock && html`
          <${Select}
            label="Time zone"
            of=${form.at("timezone")}
            choices=${Intl.supportedValuesOf("timeZone")}
          />
        `}
      </div>
      <h2>What to follow, besides the parameters</h2>
      <${Items} of=${form.at("followed")} noun="hypothesis" blank=${{}}>
        ${(row) => html`
          <${Text} label="Hypothesis" of=${row.at("hypothesis")} placeholder=${exampleOf(summary)} />
          <${Options} names="watch" of=${row} />
        `}
      <//>
      <${Check}
        label=${
          html`<span>
            The <a href=${here({ tab: "means" })}>means and contrasts</a>, as they are set now
          </span>`
        }
        of=${form.at("means")}
      />
    <//>
  `;
}
