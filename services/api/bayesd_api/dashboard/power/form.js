// Asking for a power analysis: from a fit, or from a design and a model.

import { DatasetChoice } from "../data/references.js";
import { exampleOf, keptHypotheses } from "../fit/hypotheses.js";
import { mainGroup } from "../fit/question.js";
import { kept } from "../lib/address.js";
import { Items, Options, Select, Text } from "../lib/fields.js";
import { Create, Heading } from "../lib/page.js";
import { byName, number, numbers, withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";
import { draftOf, modelOf } from "../model/draft.js";
import { Priors, Response } from "../model/fields.js";
import { Design, USUAL_DESIGN, designOf } from "./design.js";

const RULES = {
  "": "the evidence is clear",
  max_width: "its interval is narrower than",
  inside_rope: "its interval is inside",
  outside_rope: "its interval is outside",
  bf_against: "BF against it is above",
  bf_for: "BF for it is above",
};
const TRUTH_FROM_FIT =
  "Parameters that you leave out are drawn from this fit's posterior. A pilot's effects are often too " +
  "large, so give the smallest that would matter.";
const WHOLE_TRUTH =
  "Give every parameter of the model, under the name that a fit's table would show, such as b_conditionb " +
  "or sd_subject__Intercept.";

const isRegion = (rule) => rule?.endsWith("_rope");

export function PlanFromFit({ fit, summary }) {
  const unit = mainGroup(summary) ?? "rows";
  const size = summary.groups[unit] ?? summary.rows_used;
  const hypotheses = keptHypotheses().value;
  return html`
    <${Plan}
      usual=${{
        unit,
        sizes: `${size} ${2 * size}`,
        decisions: (hypotheses.length ? hypotheses : [exampleOf(summary)]).map((hypothesis) => ({
          hypothesis,
        })),
      }}
      units=${[...Object.keys(summary.groups), "rows"]}
      parameters=${summary.parameters.map(({ name }) => name)}
      truth=${TRUTH_FROM_FIT}
      study=${() => ({ fit: fit.id })}
    >
      <p class="hint">
        Simulate this study again at other sizes, fit each, and count how often it succeeds.
      </p>
    <//>
  `;
}

export function PlanPage() {
  const [design, dataset, model] = [
    kept("design", USUAL_DESIGN),
    kept("dataset", ""),
    kept("model", draftOf()),
  ];
  const study = async () => ({
    model: await modelOf(model.value),
    ...(dataset.value ? { dataset: dataset.value } : { design: designOf(design.value) }),
  });
  const units = dataset.value
    ? ["rows"]
    : [...design.value.groups.map(({ name }) => name).filter(Boolean), "repeats"];
  return html`
    <${Heading} title="Plan a study" />
    <${Plan}
      usual=${{ unit: "subject", decisions: [{}], truth: [{ name: "b_Intercept" }, { name: "sigma" }] }}
      units=${units}
      study=${study}
      truth=${WHOLE_TRUTH}
    >
      <h2>Design</h2>
      <div class="fields">
        <${DatasetChoice} label="Its rows" of=${dataset} none="as described here" />
      </div>
      ${!dataset.value && html`<${Design} of=${design} />`}
      <h2>Model</h2>
      <${Response} of=${model} />
      <${Priors} of=${model.at("priors")} />
    <//>
  `;
}

/** `study` gives the part of the request that its children edit. `units` are what a size may count. */
function Plan({ usual, units, parameters, truth: advice, study, children }) {
  const form = kept("plan", { truth: [], ...usual });
  const request = async () => {
    const { unit, sizes, truth, decisions, simulations, wanted_power, seed, name } = form.value;
    const decisionOf = ({ hypothesis, rule, limit }) =>
      rule ? { hypothesis, [rule]: isRegion(rule) ? numbers(limit) : number(limit) } : hypothesis;
    return withoutEmpty({
      ...(await study()),
      sizes: withoutEmpty({ [unit]: numbers(sizes) }),
      truth: byName(truth.map((row) => [row.name.trim(), number(row.value)])),
      hypotheses: decisions.map(decisionOf),
      simulations: number(simulations),
      wanted_power: number(wanted_power),
      seed: number(seed),
      name: name?.trim(),
    });
  };
  return html`
    <${Create} route="power-analyses" request=${request} section="power" label="Simulate">
      ${children}
      <h2>True values</h2>
      <p class="hint">${advice}</p>
      <${Items} of=${form.at("truth")} noun="true value" blank=${{}}>
        ${(row) => html`
          <${Text} required label="Parameter" of=${row.at("name")} suggestions=${parameters} />
          <${Text} required label="Value" of=${row.at("value")} />
        `}
      <//>
      <h2>What counts as success</h2>
      <p class="hint">
        The evidence is clear when a hypothesis's probability is above 95%, or for an equation when the
        95% interval leaves it out.
      </p>
      <${Items} of=${form.at("decisions")} noun="hypothesis" blank=${{}}>
        ${(row) => html`
          <${Text}
            required
            label="Hypothesis or quantity"
            of=${row.at("hypothesis")}
            placeholder=${row.value.rule ? "x" : "x > 0"}
          />
          <${Select} label="Succeeds if" of=${row.at("rule")} choices=${RULES} />
          ${row.value.rule && html`
            <${Text}
              required
              label=${isRegion(row.value.rule) ? "Region" : "Limit"}
              of=${row.at("limit")}
              placeholder=${isRegion(row.value.rule) ? "-0.1 0.1" : ""}
            />
          `}
        `}
      <//>
      <h2>Sizes and simulations</h2>
      <div class="fields even">
        <${Text} label="Number of" of=${form.at("unit")} suggestions=${units} />
        <${Options} names="sizes wanted_power simulations seed" of=${form} />
        <${Text} prose label="Name" of=${form.at("name")} maxlength="200" />
      </div>
    <//>
  `;
}
