// How well a fit predicts and explains, and how far its priors sway it.

import { kept } from "../lib/address.js";
import { OnRequest, Options, Select } from "../lib/fields.js";
import { Figure } from "../lib/figure.js";
import { counted, fitName, fixed } from "../lib/format.js";
import { Notes } from "../lib/messages.js";
import { NUMBER, Results, Table, estimateColumns, nameColumn } from "../lib/table.js";
import { number, withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";
import { Question, hasGroups, namesOf } from "./question.js";

export const CRITERIA = {
  loo: "Leave-one-out (LOO)",
  matched: "LOO with moment matching",
  reloo: "LOO with exact refits",
  kfold: "K-fold",
  waic: "WAIC",
};
const COMPONENTS = {
  population: "the predictors",
  all_groups: "all groups",
  residual: "the residuals",
};
const DIAGNOSES = {
  prior_data_conflict: "prior and data conflict",
  weak_likelihood: "the prior dominates",
};

/** The fields of a cross-validation. `groups` are the columns whose levels can be held out whole. */
export const Validation = ({ of, label, criteria = CRITERIA, groups }) => html`
  <${Select} label=${label} of=${of.at("criterion")} choices=${criteria} />
  ${of.value.criterion === "kfold" && html`
    <${Options} names="folds" of=${of} />
    <${Select}
      label="Hold out"
      of=${of.at("group")}
      choices=${[["", "single rows"], ...groups.map((name) => [name, `whole levels of ${name}`])]}
    />
  `}
`;

export const foldingOf = ({ folds, group }) => withoutEmpty({ folds: number(folds), group });

export function Checks(page) {
  const { fit, route, summary, model } = page;
  return html`
    <div class="split">
      <section>
        <h2>Predictive accuracy</h2>
        ${fit.model.prior_only ? html`
          <p class="hint">This fit ignored the response.</p>
        ` : html`
          <${Accuracy} ...${page} />
        `}
        <h2>Variance explained</h2>
        <${Explained} ...${page} />
        ${hasGroups(summary) && html`<${Shares} ...${page} />`}
      </section>
      <section>
        <h2>Could the model have made this data?</h2>
        <${Figure}
          title="Predictive check"
          subject=${fitName(fit)}
          route=${`${route}/plots`}
          body=${{
            plot: "check",
            response: model.responses.length > 1 ? model.responses[0].name : null,
          }}
        />
        <p class="hint">The plots under “Estimates” have further checks.</p>
        <h2>Sensitivity to the priors</h2>
        <${Sensitivity} ...${page} />
      </section>
    </div>
  `;
}

function Accuracy({ route, summary, model }) {
  const chosen = kept("accuracy", { criterion: "loo" });
  const { criterion } = chosen.value;
  const request = {
    loo: { route: `${route}/loo` },
    matched: { route: `${route}/loo`, query: { moment_match: true } },
    waic: { route: `${route}/waic` },
    reloo: { route: `${route}/reloo`, body: {} },
    kfold: { route: `${route}/kfold`, body: foldingOf(chosen.value) },
  }[criterion];
  const table = (answer) => {
    const doubtful = answer.pareto_k && answer.pareto_k.bad + answer.pareto_k.very_bad;
    const columns = [
      ["By", () => CRITERIA[criterion], "name"],
      ["elpd", (row) => fixed(row.elpd, 1), NUMBER],
      ["Its error", (row) => fixed(row.se, 1), NUMBER],
      ["Effective parameters", (row) => fixed(row.p_loo ?? row.p_waic ?? row.p, 1), NUMBER],
      doubtful != null && ["High Pareto k", () => counted(doubtful, "row"), NUMBER],
      answer.refits != null && ["Refits", (row) => row.refits, NUMBER],
    ];
    return html`
      <${Table} columns=${columns} rows=${[answer]} />
      <${Notes} tone="hint" texts=${[answer.reason]} />
    `;
  };
  const groups = namesOf(model.covariates.filter(({ role }) => role === "group"));
  return html`
    <${OnRequest} of=${chosen} label="Work it out">
      ${(form) => html`<${Validation} label="Method" of=${form} groups=${groups} />`}
    <//>
    <${Question} key=${criterion} summary=${summary} ...${request}>
      ${table}
    <//>
    <p class="hint">
      A higher elpd predicts new rows better. Refits sample the model again, and take a fit's time
      each.
    </p>
  `;
}

function Explained({ route, summary, how }) {
  const name = (row) => `R² of ${row.response}`;
  const table = (answer) => html`
    <${Results}
      columns=${[["Share", name, "name"], ...estimateColumns(answer)]}
      rows=${answer.results}
      name=${name}
    />
  `;
  return html`
    <${Question} summary=${summary} route=${`${route}/r2`} body=${how}>
      ${table}
    <//>
  `;
}

function Shares({ route, summary, how }) {
  const name = ({ quantity, component, group }) =>
    `${quantity === "icc" ? "ICC" : "Share"} of ${group ?? COMPONENTS[component]}`;
  const table = (answer) => {
    const rows = answer.results.filter(({ quantity }) => quantity !== "variance");
    const columns = [[`On the ${answer.link} scale`, name, "name"], ...estimateColumns(answer)];
    return html`<${Results} columns=${columns} rows=${rows} name=${name} />`;
  };
  return html`
    <${Question} summary=${summary} route=${`${route}/variances`} body=${how}>
      ${table}
    <//>
  `;
}

function Sensitivity({ route, summary }) {
  const finding = ({ diagnosis, prior }) =>
    diagnosis ? html`<span class="amiss">${DIAGNOSES[diagnosis]}</span>` : prior != null && "none";
  const columns = [
    nameColumn("Parameter", (row) => row.name),
    ["Prior", (row) => fixed(row.prior, 3), NUMBER],
    ["Likelihood", (row) => fixed(row.likelihood, 3), NUMBER],
    ["Finding", finding, NUMBER],
  ];
  return html`
    <${Question} summary=${summary} route=${`${route}/checks/sensitivity`} body=${{}}>
      ${({ results, threshold }) => html`
        <${Results} columns=${columns} rows=${results} name=${(row) => row.name} />
        <p class="hint">
          How far each posterior moves when the prior or the likelihood is given more weight. A prior
          above ${threshold} sways the result.
        </p>
      `}
    <//>
  `;
}
