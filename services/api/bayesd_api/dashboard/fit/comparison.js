// Several fits side by side: what differs between them, and which the data favours.

import { address, kept, path } from "../lib/address.js";
import { Answer, useAnswer } from "../lib/answers.js";
import { ask } from "../lib/api.js";
import { OnRequest } from "../lib/fields.js";
import { Figure } from "../lib/figure.js";
import { NONE, counted, fitName, fixed, share } from "../lib/format.js";
import { Notes } from "../lib/messages.js";
import { Heading } from "../lib/page.js";
import { NUMBER, Results, Table, bayesFactor } from "../lib/table.js";
import { html } from "../lib/view.js";
import { Lines, definitionOf } from "../model/definition.js";
import { CRITERIA, Validation, foldingOf } from "./checks.js";
import { PaperTable } from "./paper.js";

const LONGEST_LABEL = 60;

export function ComparisonPage() {
  const ids = address.query.getAll("fit");
  const load = (options) => Promise.all(ids.map((id) => ask(path`fits/${id}`, options)));
  const lettered = (fit, at) => ({
    ...fit,
    letter: at < 26 ? String.fromCharCode(65 + at) : String(at + 1),
  });
  return html`
    <${Heading} title="Comparison" />
    <${Answer} to=${useAnswer(load, ids)}>
      ${(fits) => html`<${Comparison} key=${fits.map(({ id }) => id).join()} fits=${fits.map(lettered)} />`}
    <//>
  `;
}

const linkTo = (fit) => html`
  <span class="letter">${fit.letter}</span> <a href=${path`#/fits/${fit.id}`}>${fitName(fit)}</a>
`;

function Differences({ fits }) {
  const definitions = fits.map((fit) => ({
    ...definitionOf(fit.model),
    Data: fit.dataset && [{ dataset: fit.dataset, version: fit.version }],
    fit,
  }));
  const differs = (topic) =>
    topic !== "fit" && new Set(definitions.map((each) => JSON.stringify(each[topic]))).size > 1;
  const titleSaysAll = fits.every(
    ({ name, model }) => !name && definitionOf(model).Formula?.length === 1,
  );
  const topics = [...new Set(definitions.flatMap(Object.keys))].filter(differs);
  const columns = topics
    .filter((topic) => topic !== "Formula" || !titleSaysAll)
    .map((topic) => [
      topic,
      (row) => (row[topic] ? html`<${Lines} lines=${row[topic]} />` : html`<span class="hint">default</span>`),
      "name",
    ]);
  return html`
    <h2>What differs</h2>
    <${Table} columns=${[["Fit", (row) => linkTo(row.fit), "name"], ...columns]} rows=${definitions} />
    ${!topics.length && html`<p class="hint">Their models are the same.</p>`}
  `;
}

function Comparison({ fits }) {
  const chosen = kept("by", { criterion: "loo" });
  const { criterion } = chosen.value;
  const ids = fits.map(({ id }) => id);
  const byId = new Map(fits.map((fit) => [fit.id, fit]));
  const method = {
    matched: { moment_match: true },
    kfold: { criterion, folding: foldingOf(chosen.value) },
    bayes: {},
  }[criterion] ?? { criterion };
  const [route, body] = [
    criterion === "bayes" ? "bayes-factors" : "comparisons",
    { fits: ids, ...method },
  ];
  // The service's messages name fits by id.
  const named = (text) => text && fits.reduce((so, { id, letter }) => so.replaceAll(id, letter), text);
  const compare = (options) =>
    ask(route, { ...options, body }).then(
      (answer) => ({ ...answer, body }),
      (error) =>
        Promise.reject(
          error.detail
            ? Object.assign(error, { detail: named(error.detail), hint: named(error.hint) })
            : error,
        ),
    );
  const model = useAnswer(
    (options) => (fits[0].model ? ask(path`fits/${ids[0]}/model`, options) : null),
    ids[0],
  ).value;
  const groups = model?.covariates.filter(({ role }) => role === "group").map(({ name }) => name) ?? [];
  const label = fits.map((fit) => `${fit.letter}: ${fitName(fit)}`.slice(0, LONGEST_LABEL));
  const ranking = (answer) => {
    const rows = answer.results.map((row) => ({ ...row, reason: named(row.reason) }));
    const table = (columns) => html`
      <${Results}
        columns=${[["Fit", (row) => linkTo(byId.get(row.fit)), "name"], ...columns]}
        rows=${rows}
        name=${(row) => byId.get(row.fit).letter}
      />
    `;
    const warnings = html`<${Notes} tone="warning" texts=${answer.warnings.map(named)} />`;
    if (!answer.criterion) {
      return html`
        ${warnings}
        ${table(evidenceColumns(byId.get(rows[0].fit).letter, rows[0]))}
        <p class="hint">Best first. The probabilities take the fits to be equally likely beforehand.</p>
      `;
    }
    return html`
      ${warnings}
      ${table(ACCURACY_COLUMNS)}
      <p class="hint">
        Best first, on ${counted(answer.rows, "row")}. A difference of under 4, or within twice its
        error, is little to choose by.
      </p>
      <${Figure}
        title="Comparison"
        subject=${fits.map(fitName).join(" vs ")}
        route="comparisons/plot"
        body=${answer.body}
        query=${{ label }}
      />
    `;
  };
  return html`
    <${Differences} fits=${fits} />
    <h2>Which the data favours</h2>
    <${OnRequest} of=${chosen} label="Compare">
      ${(form) => html`
        <${Validation}
          label="Method"
          of=${form}
          criteria=${{ ...CRITERIA, bayes: "Bayes factor" }}
          groups=${groups}
        />
      `}
    <//>
    <${Answer} to=${useAnswer(compare, [route, body])}>${ranking}<//>
    <${PaperTable} fits=${fits} />
  `;
}

const ACCURACY_COLUMNS = [
  ["elpd", (row) => fixed(row.elpd, 1), NUMBER],
  ["Difference", (row) => fixed(row.elpd_diff, 1), NUMBER],
  ["Its error", (row) => fixed(row.se_diff, 1), NUMBER],
  ["Stacking weight", (row) => fixed(row.weight, 2), NUMBER],
];

const evidenceColumns = (letter, best) => [
  ["Log marginal likelihood", (row) => fixed(row.log_marginal_likelihood, 2), NUMBER],
  ["Its error", (row) => fixed(row.log_marginal_likelihood_error, 2), NUMBER],
  [
    `Against ${letter}`,
    (row) =>
      row === best ? NONE : bayesFactor("BF", { value: row.bf, logarithm: row.log_bf }, [null, letter]),
    NUMBER,
  ],
  ["Probability", (row) => share(row.post_prob), NUMBER],
];
