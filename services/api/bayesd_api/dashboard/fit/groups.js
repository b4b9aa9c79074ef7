// The numbers of each level of a group.

import { kept } from "../lib/address.js";
import { Form, Select } from "../lib/fields.js";
import { Figure } from "../lib/figure.js";
import { fitName } from "../lib/format.js";
import { Results, estimateColumns, nameColumn } from "../lib/table.js";
import { html } from "../lib/view.js";
import { SCOPES } from "./plots.js";
import { Question, mainGroup } from "./question.js";

export function Groups({ fit, route, summary, how }) {
  const groups = Object.keys(summary.groups);
  const form = kept("groups", { group: mainGroup(summary), scope: "coef" });
  const request = { ...how, ...form.value };
  const table = (answer) => {
    // The service also repeats, for each level, the coefficients that do not vary by this group.
    const varies = (own) => own.length === 1 || own.some((row) => row.estimate !== own[0].estimate);
    const rows = [...Map.groupBy(answer.results, (row) => row.coef).values()].filter(varies).flat();
    const columns = [
      [answer.results[0].group, (row) => row.level, "name"],
      nameColumn("Effect", (row) => row.coef),
      ...estimateColumns(answer),
    ];
    return html`<${Results} columns=${columns} rows=${rows} name=${(row) => row.level} />`;
  };
  return html`
    <${Form} class="fields">
      <${Select} label="Group" of=${form.at("group")} choices=${groups} />
      <${Select} label="Show" of=${form.at("scope")} choices=${SCOPES} />
    <//>
    <p class="hint">A level's coefficient is the population's plus its own deviation.</p>
    <div class="split">
      <section>
        <${Figure}
          title="Group effects"
          subject=${fitName(fit)}
          route=${`${route}/plots`}
          body=${{ plot: "group_effects", ...request }}
        />
      </section>
      <section>
        <${Question} summary=${summary} route=${`${route}/group-effects`} query=${request}>
          ${table}
        <//>
      </section>
    </div>
  `;
}
