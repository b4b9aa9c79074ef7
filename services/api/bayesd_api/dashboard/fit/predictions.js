// Predictions for rows that are typed in.

import { kept } from "../lib/address.js";
import { Form, Items, Options, Select, Text } from "../lib/fields.js";
import { Results, estimateColumns, ifVaried } from "../lib/table.js";
import { number, truth, withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";
import { ParameterChoice, Question, hasGroups, responsesOf } from "./question.js";

const KINDS = { expected: "the mean", predictive: "a new observation", linear: "the linear predictor" };

export function Predictions({ route, summary, model, how }) {
  const start = ({ role, levels, typical }) =>
    role === "group"
      ? ""
      : levels || typeof typical !== "number"
        ? String(typical)
        : String(+typical.toPrecision(6));
  const blank = Object.fromEntries(model.covariates.map((each) => [each.name, start(each)]));
  const form = kept("predictions", { rows: [blank], kind: "expected", groups: "false" });
  const groups = truth(form.value.groups);
  const covariates = model.covariates.filter(({ role }) => groups || role !== "group");
  const valueOf = ({ name, levels }, row) =>
    (levels ? levels.find((each) => String(each) === row[name]) : number(row[name])) ?? null;
  const rows = form.value.rows.map((row) =>
    Object.fromEntries(covariates.map((each) => [each.name, valueOf(each, row)])),
  );
  const body = withoutEmpty({
    ...how,
    ...form.value,
    rows,
    groups,
    new_levels: groups ? "gaussian" : null,
  });
  const fields = (row) =>
    covariates.map(({ name, role, levels }) =>
      levels ? html`
        <${Select}
          label=${name}
          of=${row.at(name)}
          choices=${role === "group" ? [["", "a new one"], ...levels] : levels}
        />
      ` : html`
        <${Text} label=${name} of=${row.at(name)} />
      `,
    );
  const table = (answer) => {
    const { predictions, kind, dpar } = answer;
    const name = ({ row }) => `Row ${row}`;
    const columns = [
      ["Row", name],
      ifVaried("Response", "response", predictions),
      ifVaried("Category", "category", predictions),
      ...estimateColumns(answer),
    ];
    return html`
      <h2>
        Predictions of ${dpar ?? responsesOf(predictions)}: ${KINDS[kind]}
      </h2>
      <${Results} columns=${columns} rows=${predictions} name=${name} />
    `;
  };
  return html`
    <div class="split">
      <${Form}>
        <div class="fields">
          <${Select} label="Predict" of=${form.at("kind")} choices=${KINDS} />
          <${ParameterChoice} of=${form.at("dpar")} summary=${summary} />
          ${hasGroups(summary) && html`<${Options} names="groups" of=${form} />`}
        </div>
        <${Items} numbered of=${form.at("rows")} noun="row" blank=${form.value.rows.at(-1) ?? blank}>
          ${fields}
        <//>
      <//>
      <section>
        ${rows.length > 0 && html`
          <${Question} summary=${summary} route=${`${route}/predictions`} body=${body}>
            ${table}
          <//>
        `}
      </section>
    </div>
  `;
}
