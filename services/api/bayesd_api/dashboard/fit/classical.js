// The same formula's classical fit, beside the posterior.

import { kept } from "../lib/address.js";
import { Select } from "../lib/fields.js";
import { Figure } from "../lib/figure.js";
import { NONE, fitName, fixed, joined } from "../lib/format.js";
import { NUMBER, Table, nameColumn, toError } from "../lib/table.js";
import { withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";
import { Question, hasGroups } from "./question.js";

const METHODS = { "": "as in R", REML: "REML", ML: "maximum likelihood" };

const rounded = (row, value) => toError(value, row.std_error ?? row.posterior.est_error);
const COLUMNS = [
  nameColumn("Parameter", (row) => row.name),
  ["Estimate", (row) => rounded(row, row.estimate), NUMBER],
  ["SE", (row) => rounded(row, row.std_error), NUMBER],
  ["t or z", (row) => fixed(row.statistic, 2), NUMBER],
  ["p", ({ p_value: p }) => (p == null ? NONE : p < 0.001 ? "<0.001" : fixed(p, 3)), NUMBER],
  ["Posterior", (row) => rounded(row, row.posterior.estimate), NUMBER],
  ["SD", (row) => rounded(row, row.posterior.est_error), NUMBER],
];

export function Classical({ fit, route, summary }) {
  const method = kept("method", "");
  const request = withoutEmpty({ method: method.value });
  const results = ({ like, method, parameters, log_likelihood, aic, bic }) => {
    const scores = { "log likelihood": log_likelihood, AIC: aic, BIC: bic };
    const facts = Object.entries(scores).map(([name, value]) => `${name} ${fixed(value, 1)}`);
    const columns = COLUMNS.filter(
      ([title]) => title !== "p" || parameters.some((row) => row.p_value != null),
    );
    const body = { plot: "classical", ...request };
    return html`
      <div class="split">
        <section>
          <p class="facts">${joined([`As R's ${like}() gives it, by ${method}`, ...facts])}</p>
          <${Table} columns=${columns} rows=${parameters} />
        </section>
        <${Figure} title="Classical fit" subject=${fitName(fit)} route=${`${route}/plots`} body=${body} />
      </div>
    `;
  };
  return html`
    ${hasGroups(summary) && html`
      <div class="fields">
        <${Select} label="Method" of=${method} choices=${METHODS} />
      </div>
    `}
    <${Question} summary=${summary} route=${`${route}/classical`} query=${request}>
      ${results}
    <//>
  `;
}
