// The values that a model with mi() or me() estimates in place of missing or noisy ones.

import { cell } from "../lib/format.js";
import { NUMBER, Results, estimateColumns } from "../lib/table.js";
import { html } from "../lib/view.js";
import { Question } from "./question.js";

export const imputes = ({ formulas }) => formulas.some((formula) => /\bm[ie]\(/.test(formula));

export function Imputed({ route, summary, how }) {
  const table = (answer) => {
    const some = (field) => answer.results.some((row) => row[field] != null);
    const columns = [
      ["Column", (row) => row.variable, "name code"],
      [some("level") ? "Level or row" : "Row", (row) => row.level ?? row.row, NUMBER],
      some("observed") && ["Recorded", (row) => cell(row.observed), NUMBER],
      ...estimateColumns(answer),
    ];
    return html`<${Results} columns=${columns} rows=${answer.results} name=${(row) => row.name} />`;
  };
  return html`
    <div class="medium">
      <p class="hint">The model's estimates of the values that are missing, or were measured with error.</p>
      <${Question} summary=${summary} route=${`${route}/imputed`} query=${how}>
        ${table}
      <//>
    </div>
  `;
}
