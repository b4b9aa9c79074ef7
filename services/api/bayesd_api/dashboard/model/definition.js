// All that defines a model, in words.

import { joined } from "../lib/format.js";
import { OPTIONS } from "../lib/options.js";
import { html } from "../lib/view.js";
import { others } from "./draft.js";

const ALWAYS_SHOWN = ["Formula", "Family"];

const eachOf = (fields, describe) =>
  Object.entries(fields ?? {}).map(([name, value]) => describe(name, value));

function familyOf({ family, link, links, threshold, nonlinear }) {
  const linked = eachOf(links, (name, own) => `${own} link for ${name}`);
  return [
    family,
    link && `${link} link`,
    ...linked,
    threshold && `${threshold} thresholds`,
    nonlinear && "non-linear",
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

function otherOf(name, value) {
  if (name !== "units") return `${name} = ${JSON.stringify(value)}`;
  const kept = [
    ...eachOf(value.transforms, (of, numbers) => `${of}: ${numbers}`),
    ...eachOf(value.levels, (of, levels) => `${of}: ${levels.join(", ")}`),
  ];
  return kept.length > 0 && `units of an earlier fit (${kept.join("; ")})`;
}

/** Lines of text by their topic. A topic on which the model has only defaults is left out. */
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
    Matrices: eachOf(
      model.data2,
      (name, { dataset, version }) => `${name}: ${dataset}, version ${version}`,
    ),
    [OPTIONS.rescor.label]: [rescor != null && OPTIONS.rescor.choices[rescor]],
    Also: responses.flatMap((each) => eachOf(others(each), otherOf)),
  };
  const stated = Object.entries(topics).map(([topic, lines]) => [topic, lines.filter(Boolean)]);
  return Object.fromEntries(stated.filter(([, lines]) => lines.length));
}

export const Lines = ({ lines }) => lines.map((line) => html`<div class="code line">${line}</div>`);

/** What the title of a fit or a schedule leaves unsaid, on one line. */
export function particulars({ name, model }) {
  const { Formula: formulas = [], ...topics } = definitionOf(model);
  const said = eachOf(
    topics,
    (topic, lines) => (ALWAYS_SHOWN.includes(topic) ? "" : `${topic.toLowerCase()} `) + lines.join("; "),
  );
  return joined([...formulas.slice(name ? 0 : 1), ...said]);
}

/** Its children are further terms and their descriptions. */
export function Definition({ of: { name, model }, children }) {
  const topics = Object.entries(definitionOf(model));
  const isTitle = (topic, lines) => topic === "Formula" && !name && lines.length === 1;
  return html`
    <dl>
      ${topics.map(
        ([topic, lines]) =>
          !isTitle(topic, lines) && html`
            <div>
              <dt>${topic}</dt>
              <dd>
                <${Lines} lines=${lines} />
              </dd>
            </div>
          `,
      )}
      ${children}
    </dl>
  `;
}
