// All that defines a model, in words.

import { DatasetLink } from "../data/references.js";
import { short } from "../lib/format.js";
import { OPTIONS } from "../lib/options.js";
import { Fact } from "../lib/page.js";
import { html } from "../lib/view.js";

const eachOf = (fields, describe) =>
  Object.entries(fields ?? {}).map(([name, value]) => describe(name, value));

function familyOf({ family, link, links, threshold, nonlinear, center, sparse, cmc }) {
  const linked = eachOf(links, (name, own) => `${own} link for ${name}`);
  return [
    family,
    link && `${link} link`,
    ...linked,
    threshold && `${threshold} thresholds`,
    nonlinear && "non-linear",
    (!center || sparse) && "predictors not centred",
    !cmc && "no coefficient for a first level",
  ]
    .filter(Boolean)
    .join(", ");
}

export const boundsOf = ({ lb, ub }) => (lb == null ? "" : ` ≥ ${lb}`) + (ub == null ? "" : ` ≤ ${ub}`);

function priorOf(prior) {
  const where = [prior.class, prior.coef, prior.group, prior.dpar, prior.nlpar, prior.resp].filter(
    Boolean,
  );
  return `${where.join(" ")} ~ ${prior.prior}${boundsOf(prior)}`;
}

function codingOf(coding) {
  if (typeof coding === "string") return coding;
  const weights = Array.isArray(coding)
    ? coding.map((row) => `(${row.join(" ")})`)
    : eachOf(coding, (name, row) => `${name} (${row.join(" ")})`);
  return weights.join(", ");
}

const unitsOf = (units) => [
  ...eachOf(units?.transforms, (of, numbers) => `${of}: ${[numbers].flat(2).map(short).join(", ")}`),
  ...eachOf(units?.levels, (of, levels) => `${of}: ${levels.join(", ")}`),
];

/**
 * Lines by their topic, each a text or a matrix's name and data set. A topic on which the model has only
 * defaults is left out.
 */
export function definitionOf(model) {
  if (!model) return {};
  const { contrasts, rescor } = model;
  const responses = [model, ...model.responses];
  const topics = {
    Formula: responses.flatMap(({ formula, formulas }) => [formula, ...formulas]),
    Family: responses.map(familyOf),
    "Rows where": [model.filter],
    "Imputations numbered by": [model.imputations],
    "New columns": eachOf(model.derived, (name, definition) => `${name} = ${definition}`),
    Factors: eachOf(model.factors, (name, levels) =>
      levels.length ? `${name}: ${levels.join(", ")}` : name,
    ),
    Contrasts:
      typeof contrasts === "string"
        ? [contrasts]
        : eachOf(contrasts, (name, coding) => `${name}: ${codingOf(coding)}`),
    Priors: model.priors.map(priorOf),
    "Sampled from": [model.prior_only && "the priors alone"],
    Knots: eachOf(model.knots, (name, knots) => `${name}: ${knots.join(", ")}`),
    Matrices: eachOf(model.data2, (name, matrix) => ({ name, ...matrix })),
    [OPTIONS.rescor.label]: [rescor != null && OPTIONS.rescor.choices[rescor]],
    "True values in me()": [!model.mecor && "uncorrelated"],
    "Units kept": unitsOf(model.units),
  };
  const stated = Object.entries(topics).map(([topic, lines]) => [topic, lines.filter(Boolean)]);
  return Object.fromEntries(stated.filter(([, lines]) => lines.length));
}

const shown = (line) =>
  line.dataset ? [line.name && `${line.name}: `, html`<${DatasetLink} ...${line} />`] : line;
const between = (separator, parts) => parts.map((part, at) => [at > 0 && separator, part]);

export const Lines = ({ lines }) => lines.map((line) => html`<div class="code line">${shown(line)}</div>`);

/** What the title of a fit or a schedule leaves unsaid, on one line. */
export function particulars({ name, model }) {
  const { Formula: formulas = [], ...topics } = definitionOf(model);
  const said = eachOf(topics, (topic, lines) => [
    topic !== "Family" && `${topic.toLowerCase()} `,
    between("; ", lines.map(shown)),
  ]);
  return between(" · ", [...formulas.slice(name ? 0 : 1), ...said]);
}

/** Its children are further facts. */
export function Definition({ of: { name, model }, children }) {
  const isTitle = (topic, lines) => topic === "Formula" && !name && lines.length === 1;
  const fact = (topic, lines) =>
    !isTitle(topic, lines) && html`<${Fact} term=${topic}><${Lines} lines=${lines} /><//>`;
  return html`<dl>${eachOf(definitionOf(model), fact)}${children}</dl>`;
}
