// The fields of a model. Each takes the slot of its draft.

import { listedLevels } from "../data/columns.js";
import { DatasetChoice } from "../data/references.js";
import { useAsked } from "../lib/answers.js";
import { Check, Items, Options, Select, Text } from "../lib/fields.js";
import { CODINGS, OPTIONS } from "../lib/options.js";
import { isEmpty } from "../lib/typed.js";
import { html, slot, useRef } from "../lib/view.js";
import { BY_FACTOR, OWN_WEIGHTS, responseDraft } from "./draft.js";

const MIXTURE = "mixture(gaussian, gaussian)";
const DISTRIBUTIONS = [
  "normal(0, 1)",
  "student_t(3, 0, 2.5)",
  "cauchy(0, 1)",
  "exponential(1)",
  "gamma(2, 0.1)",
  "lkj(2)",
  "horseshoe()",
];
const MOST_SUGGESTIONS = 200;
const PLACES = {
  class: "Class",
  coef: "Coefficient",
  group: "Group",
  dpar: "Of parameter",
  nlpar: "Non-linear parameter",
  resp: "Response",
};

export function Response({ of, label = "Formula", children }) {
  const families = useAsked("families").value?.results ?? [];
  const { text, family, link, links, threshold } = of.value;
  const isMixture = family.startsWith("mixture");
  const chosen = families.find(({ name }) => name === family);
  const [mean, ...others] = chosen?.parameters ?? [];
  const choose = slot(isMixture ? MIXTURE : family, (name) =>
    of.set({ ...of.value, family: name, link: "", links: {}, threshold: "" }),
  );
  const linkChoices = (parameter) => [
    ["", parameter ? `${parameter.links[0]} (usual)` : "usual"],
    ...(parameter?.links.slice(1) ?? []),
  ];
  const mayBeModelled = ({ name }) => links[name] || new RegExp(`\\n.*\\b${name}\\b.*~`).test(text);
  return html`
    <${Text}
      lines
      wide
      label=${label}
      of=${of.at("text")}
      placeholder="y ~ x + (x | subject)"
      data-formula
    />
    ${children}
    <div class="fields">
      <${Select}
        label="Family"
        of=${choose}
        choices=${[...families.map(({ name }) => name), [MIXTURE, "a mixture"]]}
      />
      ${isMixture && html`<${Text} wide label="Its components" of=${of.at("family")} />`}
      ${(!isMixture || link) && html`
        <${Select} label="Link" of=${of.at("link")} choices=${linkChoices(mean)} />
      `}
      ${others.filter(mayBeModelled).map((each) => html`
        <${Select}
          label=${`Link of ${each.name}`}
          of=${of.at("links").at(each.name)}
          choices=${linkChoices(each)}
        />
      `)}
      ${(threshold || others.some(({ name }) => name === "disc")) && html`
        <${Options} names="threshold" of=${of} />
      `}
    </div>
  `;
}

const mayHaveBounds = ({ coef, lb, ub }) => !coef || !isEmpty(lb) || !isEmpty(ub);

/** `inForce` are the priors of the last dry run, whose classes, coefficients and groups are suggested. */
export function Priors({ of, inForce }) {
  // A prior that is half typed fails the dry run, and its fields must not come and go meanwhile.
  const known = useRef([]);
  known.current = inForce ?? known.current;
  const places = (prior) =>
    Object.entries(PLACES).map(([name, label]) => {
      const alike = known.current.filter((each) => name === "class" || each.class === prior.value.class);
      const suggestions = [...new Set(alike.map((each) => each[name]).filter(Boolean))].slice(
        0,
        MOST_SUGGESTIONS,
      );
      const applies = !known.current.length || suggestions.length > 0 || prior.value[name];
      return (
        applies && html`
          <${Text}
            label=${label}
            of=${prior.at(name)}
            suggestions=${suggestions}
            data-brief=${name === "class" ? "" : null}
          />
        `
      );
    });
  return html`
    <${Items} of=${of} noun="prior" blank=${{ class: "b" }}>
      ${(prior) => html`
        <${Text} label="Prior" of=${prior.at("prior")} suggestions=${DISTRIBUTIONS} data-prior />
        ${places(prior)}
        ${mayHaveBounds(prior.value) && html`<${Options} names="lb ub" of=${prior} />`}
      `}
    <//>
  `;
}

export function Preparation({ of, columns }) {
  const names = [
    ...columns.map(({ name }) => name),
    ...of.value.derived.map(({ name }) => name).filter(Boolean),
  ];
  const column = (name) => html`<${Select} label="Column" of=${name} choices=${["", ...new Set(names)]} />`;
  const withLevels = (row) =>
    slot(row.value.name, (name) =>
      row.set({ name, levels: listedLevels(columns.find((each) => each.name === name)) }),
    );
  return html`
    <${Options} names="filter" of=${of} />
    <${Select}
      label=${OPTIONS.imputations.label}
      of=${of.at("imputations")}
      choices=${[["", "nothing: there is one"], ...columns.map(({ name }) => name)]}
    />
    <h3>New columns</h3>
    <${Items} of=${of.at("derived")} noun="column" blank=${{}}>
      ${(row) => html`
        <${Text} label="Its name" of=${row.at("name")} />
        <${Text} label="Made as" of=${row.at("definition")} placeholder="standardize(age)" />
      `}
    <//>
    <h3>Factors</h3>
    <${Items} of=${of.at("factors")} noun="factor" blank=${{}}>
      ${(row) => html`
        ${column(withLevels(row))}
        <${Text}
          lines
          label="Levels in order"
          of=${row.at("levels")}
          placeholder="one a line; else sorted"
        />
      `}
    <//>
    <div class="fields">
      <${Select}
        label="Contrasts"
        of=${of.at("contrasts")}
        choices=${[["", "as in R"], ...CODINGS, BY_FACTOR]}
      />
    </div>
    ${of.value.contrasts === BY_FACTOR && html`
      <${Items} of=${of.at("codings")} noun="coding" blank=${{ coding: "sum" }}>
        ${(row) => html`
          ${column(row.at("name"))}
          <${Select} label="Coding" of=${row.at("coding")} choices=${[...CODINGS, OWN_WEIGHTS]} />
          ${row.value.coding === OWN_WEIGHTS && html`<${Weights} of=${row.at("weights")} />`}
        `}
      <//>
    `}
  `;
}

export const Weights = ({ of }) => html`
  <${Text}
    lines
    wide
    label="A contrast on each line, with a weight for each level"
    of=${of}
    placeholder="b against a: -1 1 0"
  />
`;

const FormulaOptions = ({ of }) => html`
  <${Options} names="nonlinear" of=${of} />
  <${Check} label="Centre the predictors for the intercept's prior" of=${of.at("center")} />
  <${Check} label="Without an intercept, give each level a coefficient" of=${of.at("cmc")} />
`;

/** `units` are those that an earlier fit took from the first run of its schedule. */
export const Structure = ({ of, units }) => html`
  <${FormulaOptions} of=${of} />
  <${Check} label="Correlate the true values of variables in me()" of=${of.at("mecor")} />
  ${units && html`
    <${Check}
      label="Keep the units and reference levels of the schedule"
      of=${slot(of.value.units, (keeps) => of.at("units").set(keeps ? units : null))}
    />
  `}
  <${Options} names="prior_only" of=${of} />
  <h3>Further responses</h3>
  <${Items} of=${of.at("responses")} noun="response" blank=${responseDraft()}>
    ${(row) => html`
      <div class="wide">
        <${Response} label="Its formula" of=${row} />
        <${FormulaOptions} of=${row} />
      </div>
    `}
  <//>
  <div class="fields">
    <${Options} names="rescor" of=${of} />
  </div>
  <h3>Matrices</h3>
  <${Items} of=${of.at("data2")} noun="matrix" blank=${{}}>
    ${(row) => html`
      <${Text} label="Its name in the formula" of=${row.at("name")} placeholder="A" />
      <${DatasetChoice}
        label="Data set that holds it"
        of=${slot(row.value.dataset, (dataset) => row.set({ name: row.value.name, dataset }))}
      />
      <${Text} label="Version" of=${row.at("version")} placeholder="latest" data-brief />
    `}
  <//>
  <h3>Knots</h3>
  <${Items} of=${of.at("knots")} noun="smooth's knots" blank=${{}}>
    ${(row) => html`
      <${Text} label="Column" of=${row.at("name")} />
      <${Text} label="Knots" of=${row.at("knots")} placeholder="0 24" />
    `}
  <//>
`;
