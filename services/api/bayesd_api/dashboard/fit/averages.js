// Predictions, differences and slopes, averaged over the fit's rows or those of another data set.

import { DatasetChoice } from "../data/references.js";
import { kept, path } from "../lib/address.js";
import { useAsked } from "../lib/answers.js";
import { Checks, Form, Options, Select, Text } from "../lib/fields.js";
import { Figure } from "../lib/figure.js";
import { count, fitName } from "../lib/format.js";
import { NUMBER } from "../lib/table.js";
import { number, truth, withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";
import { Marginals } from "./means.js";
import {
  HeldValues,
  ParameterChoice,
  Question,
  ResponseChoice,
  hasGroups,
  heldValues,
  namesOf,
  predictorsOf,
  responsesOf,
} from "./question.js";

const AMONG_LEVELS = {
  reference: "each level against the first",
  consecutive: "each against the one before",
  pairwise: "all pairs",
};
const ALONG_NUMBERS = {
  slope: "its slope",
  step: "adding a step",
  sd: "one SD",
  range: "from one value to another",
};
const MEASURES = { difference: "a difference", ratio: "a ratio", odds_ratio: "an odds ratio" };
const GROUPS = { true: "as fitted", false: "at zero", new: "averaged over new groups" };
const ONLY_THESE_GROUPS =
  "This is about the groups in the data. To generalise beyond them, average over new groups.";
const MOST_LEVELS_TO_SPLIT_BY = 100;

export function keptAverages(model) {
  const column = predictorsOf(model)[0]?.name ?? "";
  return kept("averages", {
    column,
    levels: "reference",
    numbers: "slope",
    comparison: "difference",
    groups: "true",
    by: [],
    at: [],
  });
}

export function averagesRequest(form, model, how) {
  const { column, groups, by, dataset, new_levels, weights, response, dpar, at } = form;
  const grouping = groups === "new" ? { integrate: true } : { groups: truth(groups) };
  return withoutEmpty({
    ...how,
    ...effectOf(form, hasLevels(model, column)),
    ...grouping,
    by,
    dataset,
    new_levels: dataset && new_levels ? "gaussian" : null,
    weights,
    response,
    dpar,
    at: heldValues(at),
  });
}

const hasLevels = (model, column) =>
  model.covariates.some(({ name, levels }) => name === column && levels);

function effectOf({ column, levels, numbers, step, from, to, comparison }, isFactor) {
  if (!column) return {};
  if (!isFactor && numbers === "slope") return { slope: column };
  const change = isFactor
    ? levels
    : { sd: "sd", step: number(step) ?? 1, range: [number(from) ?? 0, number(to) ?? 1] }[numbers];
  return { compare: { [column]: change }, comparison };
}

export function Averages({ fit, route, summary, model, how }) {
  const predictors = predictorsOf(model);
  const form = keptAverages(model);
  const { column, numbers, groups, by, dataset } = form.value;
  const isFactor = hasLevels(model, column);
  const rows = useAsked(path`datasets/${dataset || fit.dataset}`, {
    query: { version: dataset ? null : fit.version },
  });
  const columns = rows.value?.columns ?? [];
  const labels = [
    ...predictors.filter(({ levels }) => levels),
    ...columns.filter((each) => each.level_count <= MOST_LEVELS_TO_SPLIT_BY && each.levels),
  ];
  const body = averagesRequest(form.value, model, how);
  const select = (label, name, choices) => html`
    <${Select} label=${label} of=${form.at(name)} choices=${choices} />
  `;
  const text = (label, name, placeholder) => html`
    <${Text} label=${label} of=${form.at(name)} placeholder=${placeholder} />
  `;
  const table = (answer) => {
    const isEffect = answer.results.some(({ term }) => term);
    const against = isEffect ? Number(["ratio", "odds_ratio"].includes(answer.comparison)) : null;
    const of = answer.dpar ?? responsesOf(answer.results);
    return html`
      <h2>
        ${isEffect ? "Average effects on" : "Average predictions of"} ${of}
      </h2>
      <${Marginals}
        title=${isEffect ? "Effect" : "Average of"}
        answer=${answer}
        rows=${answer.results}
        against=${against}
        more=${["Rows", (row) => count(row.rows), NUMBER]}
      />
      <p class="hint">
        Each row is predicted with its own values of the other columns, and the predictions are
        averaged.
        ${hasGroups(summary) && groups === "true" && ` ${ONLY_THESE_GROUPS}`}
      </p>
      <${Figure}
        title="Averages"
        subject=${fitName(fit)}
        route=${`${route}/plots`}
        body=${{ ...body, plot: "averages" }}
      />
    `;
  };
  return html`
    <div class="beside">
      <${Form}>
        ${select("Effect of", "column", [...namesOf(predictors), ["", "nothing: predictions"]])}
        ${column &&
          (isFactor
            ? select("Comparing", "levels", AMONG_LEVELS)
            : select("Measured by", "numbers", ALONG_NUMBERS))}
        ${column &&
          !isFactor &&
          {
            step: text("Step", "step", "1"),
            range: [text("From", "from", "0"), text("To", "to", "1")],
          }[numbers]}
        ${body.compare && select("As", "comparison", MEASURES)}
        <${Checks}
          label="Separately by"
          of=${form.at("by")}
          choices=${[...new Set([...namesOf(labels), ...by])]}
        />
        <${HeldValues} of=${form.at("at")} covariates=${predictors} />
        <${ResponseChoice} of=${form.at("response")} model=${model} />
        <${ParameterChoice} of=${form.at("dpar")} summary=${summary} />
        ${hasGroups(summary) && select("Group effects", "groups", GROUPS)}
        <${DatasetChoice} label="Over the rows of" of=${form.at("dataset")} none="this fit" />
        ${dataset && hasGroups(summary) && html`<${Options} names="new_levels" of=${form} />`}
        ${select("Weighted by", "weights", [
          ["", "nothing"],
          ...namesOf(columns.filter(({ type }) => type === "numeric")),
        ])}
      <//>
      <section>
        <${Question} summary=${summary} route=${`${route}/averages`} body=${body}>
          ${table}
        <//>
      </section>
    </div>
  `;
}
