// Marginal means and slopes, and the contrasts between them.

import { kept } from "../lib/address.js";
import { Checks, Form, Options, Select } from "../lib/fields.js";
import { Figure } from "../lib/figure.js";
import { fitName, held, joined, share } from "../lib/format.js";
import { NUMBER, Results, estimateColumns, ifVaried } from "../lib/table.js";
import { weights, withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";
import { OWN_WEIGHTS } from "../model/draft.js";
import { Weights } from "../model/fields.js";
import {
  HeldValues,
  ParameterChoice,
  Question,
  ResponseChoice,
  heldValues,
  namesOf,
  predictorsOf,
  responsesOf,
} from "./question.js";

const CONTRASTS = {
  "": "none",
  revpairwise: "all pairs, later less earlier",
  pairwise: "all pairs, earlier less later",
  reference: "each against the first",
  consecutive: "each against the one before",
  effect: "each against the mean of all",
  [OWN_WEIGHTS]: OWN_WEIGHTS,
};

export function keptMeans(model) {
  const variables = namesOf(predictorsOf(model).filter(({ levels }) => levels)).slice(0, 1);
  return kept("means", {
    variables,
    by: [],
    at: [],
    contrasts: "revpairwise",
    scale: "response",
    weights: "equal",
  });
}

export function meansRequest(form, model, how) {
  const { contrasts, own, ratios, interaction, by, ...rest } = form;
  const at = heldValues(form.at);
  const variables = [
    ...new Set([...form.variables, ...Object.keys(at).filter((name) => !by.includes(name))]),
  ];
  const varies = (name) =>
    (at[name] ?? model.covariates.find((each) => each.name === name)?.levels)?.length > 1;
  const method = contrasts === OWN_WEIGHTS ? withoutEmpty(weights(own)) : contrasts;
  const contrasting = variables.some(varies) && withoutEmpty({ contrasts: method });
  const more = contrasting?.contrasts && { ...contrasting, ratios, interaction };
  return withoutEmpty({
    ...how,
    ...rest,
    at,
    variables,
    by: by.filter((name) => !variables.includes(name)),
    ...more,
  });
}

/**
 * The table of rows that are each a mean, a contrast or an average. `against` is what they are compared
 * with.
 */
export const Marginals = ({ title, answer, rows, against, more }) =>
  rows.length > 0 && html`
    <${Results}
      rows=${rows}
      name=${(row) => row.label}
      columns=${[
        [title, (row) => row.label || "all rows", "name"],
        ifVaried("Response", "response", rows),
        ifVaried("Category", "category", rows),
        ...estimateColumns(answer),
        against != null && [`P(> ${against})`, (row) => share(row.prob_positive), NUMBER],
        more,
      ]}
    />
  `;

function Contrasts({ of }) {
  const { contrasts, variables, interaction } = of.value;
  const options = variables.length > 1 || interaction ? "ratios interaction" : "ratios";
  return html`
    <${Select} label="Contrasts" of=${of.at("contrasts")} choices=${CONTRASTS} />
    ${contrasts === OWN_WEIGHTS && html`<${Weights} of=${of.at("own")} />`}
    ${contrasts && html`<${Options} names=${options} of=${of} />`}
  `;
}

export function Means({ fit, route, summary, model, how }) {
  const form = keptMeans(model);
  const predictors = predictorsOf(model);
  const factors = namesOf(predictors.filter(({ levels }) => levels));
  const numeric = namesOf(predictors.filter(({ levels }) => !levels));
  const { variables } = form.value;
  const body = meansRequest(form.value, model, how);
  const tables = (answer) => {
    const { means, slope, ratios, averaged_over, scale, dpar } = answer;
    const over = Object.keys(averaged_over).join(", ");
    const of = dpar ?? responsesOf(means);
    const facts = [
      over && `Averaged over ${over}`,
      held(answer.held) && `Held at ${held(answer.held)}`,
      model.groups.length && "Group effects are at zero",
    ];
    const title = slope ? `Slopes of ${of} along ${slope}` : `Means of ${of}`;
    return html`
      <h2>
        ${title}
        ${scale === "link" && ", on the link scale"}
      </h2>
      <${Marginals}
        title=${slope ? "Slope" : "Mean of"}
        answer=${answer}
        rows=${means}
        against=${slope ? 0 : null}
      />
      ${answer.contrasts.length > 0 && html`<h2>${ratios ? "Ratios" : "Differences"}</h2>`}
      <${Marginals} title="Contrast" answer=${answer} rows=${answer.contrasts} against=${ratios ? 1 : 0} />
      <p class="hint">${joined(facts)}</p>
      <${Figure}
        title="Means"
        subject=${fitName(fit)}
        route=${`${route}/plots`}
        body=${{ ...body, plot: "marginal_means" }}
      />
    `;
  };
  return html`
    <div class="beside">
      <${Form}>
        <${Checks} label="For each level of" of=${form.at("variables")} choices=${factors} />
        <${Checks}
          label="Separately by"
          of=${form.at("by")}
          choices=${factors.filter((name) => !variables.includes(name))}
        />
        ${numeric.length > 0 && html`
          <${Select}
            label="Give"
            of=${form.at("slope")}
            choices=${[["", "means"], ...numeric.map((name) => [name, `slopes along ${name}`])]}
          />
        `}
        <${ResponseChoice} of=${form.at("response")} model=${model} />
        <${ParameterChoice} of=${form.at("dpar")} summary=${summary} />
        ${body.variables && html`<${Contrasts} of=${form} />`}
        <${HeldValues} of=${form.at("at")} covariates=${predictors} />
        <${Options} names="scale weights" of=${form} />
      <//>
      <section>
        <${Question} summary=${summary} route=${`${route}/marginal-means`} body=${body}>
          ${tables}
        <//>
      </section>
    </div>
  `;
}
