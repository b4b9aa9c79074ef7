// The values that a model with mi() or me() estimates in place of missing or noisy ones.

import { cell } from "../lib/format.js";
import { NUMBER, Results, estimateColumns } from "../lib/table.js";
import { html } from "../lib/view.js";
import { Question } from "./question.js";

export const imputes = ({ formulas }) => formulas.some((formula) => /\bm[ie]\(/.test(formula));

export function Imputed({ route, summary, how }) {
  const table = (answer) => {
    const columns = [
      ["Column", (row) => row.variable, "name code"],
      ["Row or level", (row) => row.level ?? row.row, NUMBER],
      ["Recorded", (row) => cell(row.observed), NUMBER],
      ...estimateColumns(answer),
    ];
    return html`<${Results} columns=${columns} rows=${answer.results} name=${(row) => row.name} />`;
  };
  return html`
    <div class="medium">
      <${Question} summary=${summary} route=${`${route}/imputed`} query=${how}>
        ${table}
      <//>
    </div>
  `;
}
