// A question about a fit, and the fields that several questions share.

import { Ask } from "../lib/answers.js";
import { Checks, Items, Select, Text } from "../lib/fields.js";
import { Notes } from "../lib/messages.js";
import { isEmpty, numbers } from "../lib/typed.js";
import { html, slot } from "../lib/view.js";

/** Shows the answer's warnings above it, but for those that the verdict has given. */
export const Question = ({ summary, children, ...request }) => html`
  <${Ask} ...${request}>
    ${(answer) => html`
      <${Notes}
        tone="warning"
        texts=${answer.warnings?.filter((text) => !summary.warnings.includes(text))}
      />
      ${children(answer)}
    `}
  <//>
`;

export const predictorsOf = (model) =>
  model.covariates.filter(({ role }) => role === "predictor");
export const namesOf = (covariates) => covariates.map(({ name }) => name);
export const responsesOf = (rows) => [...new Set(rows.map((row) => row.response))].join(", ");
export const hasGroups = (summary) => !isEmpty(summary.groups);

/** The group with the most levels, which is most often the subjects. */
export const mainGroup = ({ groups }) =>
  Object.keys(groups).sort((one, other) => groups[other] - groups[one])[0];

/** Chooses the response itself, or another parameter that has a formula. */
export function ParameterChoice({ of, summary }) {
  const dpars = new Set(summary.parameters.map((row) => row.nlpar ?? row.dpar).filter(Boolean));
  return (
    dpars.size > 0 && html`<${Select} label="Of" of=${of} choices=${[["", "the response"], ...dpars]} />`
  );
}

export const ResponseChoice = ({ of, model }) =>
  model.responses.length > 1 &&
  html`<${Select} label="Response" of=${of} choices=${[["", "all"], ...namesOf(model.responses)]} />`;

/** Values of predictors at which to answer. */
export function HeldValues({ of, covariates }) {
  const fields = (row) => {
    const levels = covariates.find(({ name }) => name === row.value.name)?.levels;
    return html`
      <${Select}
        label="Column"
        of=${slot(row.value.name, (name) => row.set({ name, levels: [] }))}
        choices=${["", ...namesOf(covariates)]}
      />
      ${levels ? html`
        <${Checks} label="At chosen values" of=${row.at("levels")} choices=${levels} />
      ` : html`
        <${Text} label="At chosen values" of=${row.at("numbers")} placeholder="0 5 10" />
      `}
    `;
  };
  return html`
    <${Items} of=${of} noun="column at chosen values" blank=${{ levels: [] }}>
      ${fields}
    <//>
  `;
}

/** The values of `HeldValues`, by column. A column that is listed twice has the values of both. */
export function heldValues(rows) {
  const groups = Object.groupBy(
    rows.filter(({ name }) => name),
    ({ name }) => name,
  );
  const pairs = Object.entries(groups).map(([name, own]) => [
    name,
    own.flatMap((row) => [...row.levels, ...numbers(row.numbers)]),
  ]);
  return Object.fromEntries(pairs.filter(([, values]) => values.length));
}
