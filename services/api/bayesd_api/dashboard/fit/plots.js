// The choice among a fit's plots.

import { kept } from "../lib/address.js";
import { Check, Form, Options, Select, Text } from "../lib/fields.js";
import { Figure } from "../lib/figure.js";
import { fitName } from "../lib/format.js";
import { names, withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";
import { ParameterChoice, hasGroups, mainGroup, namesOf } from "./question.js";

const DRAWS_AS_LINES = 50;

/** By name: its title, the fields that apply, and what they ask for. */
function plotsOf({ summary, model, how }, form) {
  const { parameters, along, by, dpar, data, lines, surface, group, scope, column, source, response } =
    form.value;
  const check = (label, name) => html`<${Check} label=${label} of=${form.at(name)} />`;
  const select = (label, name, choices) => html`
    <${Select} label=${label} of=${form.at(name)} choices=${choices} />
  `;
  const drawn = lines ? DRAWS_AS_LINES : 0;
  const ofParameters = (title) => [
    title,
    html`<${Text}
      label="Parameters, or classes such as sd"
      of=${form.at("parameters")}
      placeholder="the main ones"
    />`,
    { ...how, parameters: names(parameters) },
  ];
  const ofModel = () => {
    const covariates = namesOf(model.covariates);
    const effect = along ? [...new Set([along, by])].filter(Boolean) : [];
    const quoted = (name) => (effect.join().includes(":") ? `\`${name}\`` : name);
    const groups = model.covariates.some(({ name, role }) => role === "group" && effect.includes(name));
    const responses =
      model.responses.length > 1 && select("Response", "response", namesOf(model.responses));
    const ofCheck = (title) => [
      title,
      [
        select("Separately by", "column", [["", "nothing"], ...covariates]),
        html`<${Options} names="source" of=${form} />`,
        responses,
      ],
      { ...how, group: column, source, response },
    ];
    return {
      conditional_effects: [
        "Conditional effects",
        [
          select("Along", "along", [["", "each predictor"], ...covariates]),
          along &&
            select("By", "by", [["", "nothing"], ...covariates.filter((name) => name !== along)]),
          html`<${ParameterChoice} of=${form.at("dpar")} summary=${summary} />`,
          check("Data", "data"),
          check("Draws as lines", "lines"),
        ],
        { ...how, effects: along && [effect.map(quoted).join(":")], groups, dpar, data, lines: drawn },
      ],
      conditional_smooths: summary.parameters.some((row) => row.class === "sds") && [
        "Smooths",
        [check("Two variables as a surface", "surface"), check("Draws as lines", "lines")],
        { ...how, surface, lines: drawn },
      ],
      group_effects: hasGroups(summary) && [
        "Group effects",
        [select("Group", "group", Object.keys(summary.groups)), select("Show", "scope", SCOPES)],
        { ...how, group, scope },
      ],
      check: ofCheck("Predictive check"),
      statistics_check: ofCheck("Check of statistics"),
      loo_pit: ["Calibration (LOO-PIT)", responses, { response }],
    };
  };
  const plots = {
    half_eye: ofParameters("Estimates"),
    intervals: ofParameters("Intervals"),
    ...(model && ofModel()),
    pareto_k: summary.rows_used > 0 && ["Pareto k"],
    density: ofParameters("Densities"),
    pairs: ofParameters("Pairs"),
    trace: ofParameters("Traces"),
    rank: ofParameters("Ranks"),
  };
  return new Map(Object.entries(plots).filter(([, plot]) => plot));
}

export const SCOPES = { ranef: "deviations", coef: "coefficients" };

export function Plots(page) {
  const { fit, route, summary, model } = page;
  const form = kept("plot", {
    plot: summary.converged ? "half_eye" : "trace",
    data: true,
    surface: true,
    group: mainGroup(summary),
    scope: "ranef",
    source: "posterior",
    response: model?.responses.length > 1 ? model.responses[0].name : undefined,
  });
  const plots = plotsOf(page, form);
  const { plot } = form.value;
  const [title, fields, request] = plots.get(plot);
  return html`
    <${Form} class="fields">
      <${Select}
        label="Plot"
        of=${form.at("plot")}
        choices=${[...plots].map(([name, [each]]) => [name, each])}
      />
      ${fields}
    <//>
    <${Figure}
      title=${title}
      subject=${fitName(fit)}
      route=${`${route}/plots`}
      body=${withoutEmpty({ plot, ...request })}
    />
  `;
}
