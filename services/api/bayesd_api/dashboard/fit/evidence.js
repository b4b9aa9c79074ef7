// Whether there is an effect, and whether it is large enough to matter: pd, the ROPE and Bayes factors.

import { kept } from "../lib/address.js";
import { Check, Form, OnRequest, Select, Text } from "../lib/fields.js";
import { Figure } from "../lib/figure.js";
import { NONE, fitName, share, short } from "../lib/format.js";
import { NUMBER, Results, bayesFactor, below, estimateColumns, nameColumn } from "../lib/table.js";
import { lines, names, number, withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";
import { Question } from "./question.js";

const AGAINST_ZERO = ["an effect", "no effect"];

const factorOf = (row, of) => ({
  value: row[`bf_${of}`],
  logarithm: row[`log_bf_${of}`],
  bound: row[`bf_${of}_bound`],
  limit: row[`bf_${of}_limit`],
});

export const Evidence = (page) => html`
  <${Indices} ...${page} />
  <h2>A Bayes factor under other priors</h2>
  <${AcrossPriors} ...${page} />
`;

function AcrossPriors({ fit, route, summary }) {
  const form = kept("priors", {});
  const coefficients = summary.parameters.filter((row) => row.class === "b").map(({ name }) => name);
  const body = { parameter: form.value.parameter, priors: lines(form.value.priors) };
  const factor = (row) => bayesFactor("BF₁₀", { value: row.bf, logarithm: row.log_bf }, AGAINST_ZERO);
  const columns = [
    ["Prior", (row) => [row.prior, below(row.fitted && "the fit's own")], "name code"],
    ["Against zero", factor, NUMBER],
  ];
  const curve = ({ results }) => html`
    <div class="split">
      <${Figure}
        title="Bayes factors by prior"
        subject=${fitName(fit)}
        route=${`${route}/plots`}
        body=${{ ...body, plot: "prior_bayes_factors" }}
      />
      <section>
        <${Results} columns=${columns} rows=${results} name=${(row) => row.prior} />
      </section>
    </div>
  `;
  return html`
    <${OnRequest} of=${form} label="Work it out">
      ${(typed) => html`
        <${Select} label="Coefficient" of=${typed.at("parameter")} choices=${["", ...coefficients]} />
        <${Text}
          lines
          label="Priors, one a line"
          of=${typed.at("priors")}
          placeholder="a range of scales"
        />
      `}
    <//>
    ${body.parameter && html`
      <${Question} summary=${summary} route=${`${route}/prior-bayes-factors`} body=${body}>
        ${curve}
      <//>
    `}
  `;
}

function Indices({ route, summary, how }) {
  const form = kept("evidence", { bayes_factors: false });
  const { parameters, lower, upper, bayes_factors } = form.value;
  const rope = [number(lower) ?? null, number(upper) ?? null];
  const body = withoutEmpty({
    ...how,
    parameters: names(parameters),
    rope: rope.some((end) => end != null) ? rope : null,
    bayes_factors,
  });
  const table = (answer) => {
    const region = (row) =>
      row.rope_lower == null
        ? NONE
        : [`[${short(row.rope_lower)}, ${short(row.rope_upper)}]`, below(row.rope_basis)];
    const columns = [
      nameColumn("Parameter", (row) => row.name),
      ...estimateColumns(answer),
      ["pd", (row) => share(row.pd), NUMBER],
      ["ROPE", region, NUMBER],
      ["In the ROPE", (row) => share(row.rope_full), NUMBER],
      bayes_factors && [
        "Against zero",
        (row) => bayesFactor("BF₁₀", factorOf(row, "point"), AGAINST_ZERO),
        NUMBER,
      ],
      bayes_factors && [
        "Against the ROPE",
        (row) => bayesFactor("BF₁₀", factorOf(row, "rope"), ["outside it", "inside it"]),
        NUMBER,
      ],
    ];
    return html`<${Results} columns=${columns} rows=${answer.results} name=${(row) => row.name} />`;
  };
  return html`
    <${Form} class="fields">
      <${Text} label="Parameters" of=${form.at("parameters")} placeholder="all coefficients" />
      <${Text} label="ROPE from" of=${form.at("lower")} placeholder="automatic" />
      <${Text} label="ROPE to" of=${form.at("upper")} placeholder="automatic" />
      <${Check} label="Bayes factors" of=${form.at("bayes_factors")} />
    <//>
    <${Question} summary=${summary} route=${`${route}/indices`} body=${body}>
      ${table}
    <//>
    <p class="hint">
      pd is the probability of the more likely sign. The ROPE is the region of effects too small to
      matter, and its share is of the whole posterior. A Bayes factor needs a proper prior on what it
      tests, and depends on it.
    </p>
  `;
}
