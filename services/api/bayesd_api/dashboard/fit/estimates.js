// A fit's first page: its table, its hypotheses and its plots.

import { useAsked } from "../lib/answers.js";
import { count, fixed, share } from "../lib/format.js";
import { NUMBER, Table, estimateColumns, nameColumn } from "../lib/table.js";
import { html } from "../lib/view.js";
import { Hypotheses } from "./hypotheses.js";
import { Plots } from "./plots.js";

export const Estimates = (page) => html`
  <div class="split">
    <section>
      <h2>Estimates</h2>
      <${page.fit.model ? WithDirections : Parameters} ...${page} />
      <h2>Hypotheses</h2>
      <${Hypotheses} ...${page} />
    </section>
    <section>
      <h2>Plots</h2>
      <${Plots} ...${page} />
    </section>
  </div>
`;

function WithDirections({ route, summary }) {
  const indices = useAsked(`${route}/indices`, { body: { bayes_factors: false } }).value;
  return html`
    <${Parameters}
      summary=${summary}
      directions=${new Map(indices?.results.map((row) => [row.name, row.pd]))}
    />
  `;
}

function Parameters({ summary, directions }) {
  const columns = [
    nameColumn("Parameter", (row) => row.name),
    ...estimateColumns(summary),
    directions && ["pd", (row) => directions.has(row.name) && share(directions.get(row.name)), NUMBER],
    ["R-hat", (row) => fixed(row.rhat, 2), NUMBER],
    ["ESS", (row) => count(row.ess_bulk), NUMBER],
  ];
  return html`
    <${Table} columns=${columns} rows=${summary.parameters} />
    <p class="hint">
      ${directions && "pd is the probability of the more likely sign. "}ESS is the bulk effective sample
      size.
    </p>
  `;
}
