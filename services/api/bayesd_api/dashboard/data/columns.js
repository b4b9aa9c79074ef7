// A data set's columns, and declaring what one of them is.

import { path } from "../lib/address.js";
import { useWork } from "../lib/answers.js";
import { post } from "../lib/api.js";
import { Form, Options, Select, Text, useSlot } from "../lib/fields.js";
import { count, percent, short } from "../lib/format.js";
import { Notes } from "../lib/messages.js";
import { Table, below, nameColumn } from "../lib/table.js";
import { lines, withoutEmpty } from "../lib/typed.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { FromFiles } from "./updating.js";

const LEVELS_SHOWN = 6;
const MOST_LEVELS_LISTED = 100;
const TYPES = {
  numeric: "number",
  factor: "factor",
  ordered: "ordered factor",
  logical: "true or false",
  date: "date",
  datetime: "date and time",
};

export function Columns({ dataset, editable }) {
  const [changing, change] = useState(null);
  const type = ({ name, type }) =>
    editable ? html`
      <button
        type="button"
        class="quiet"
        aria-label=${`Change ${name}`}
        title="Change"
        onClick=${() => change(name)}
      >
        ${TYPES[type]}
      </button>
    ` : (
      TYPES[type]
    );
  const values = (column) => html`
    ${valuesOf(column)}
    ${below(column.missing > 0 && `${count(column.missing)} missing`)}
    <${Notes} texts=${[column.problem]} tone="warning" />
    <${Notes} texts=${column.notes} />
  `;
  const chosen = editable && dataset.columns.find(({ name }) => name === changing);
  return html`
    ${chosen && html`
      <${Declaration} key=${changing} dataset=${dataset} column=${chosen} close=${() => change(null)} />
    `}
    <${Table}
      rows=${dataset.columns}
      columns=${[
        nameColumn("Name", (each) => each.name),
        ["Type", type],
        ["Values", values, "name"],
      ]}
    />
    ${editable && html`
      <p class="hint">
        Click a type to declare the column: its type, the order of its levels, or its missing-value
        codes.
      </p>
    `}
  `;
}

function valuesOf({ type, levels, level_count, minimum, maximum, mean, earliest, latest }) {
  if (levels) {
    const first = levels.slice(0, LEVELS_SHOWN).join(type === "ordered" ? " < " : ", ");
    return level_count > LEVELS_SHOWN ? `${count(level_count)} levels: ${first}, …` : first;
  }
  if (earliest) return `${earliest} to ${latest}`;
  if (mean == null) return "";
  return type === "logical" ? `${percent(mean)} true` : `${short(minimum)} to ${short(maximum)}`;
}

/** A column's levels, one a line, or nothing if they are too many to put in order by hand. */
export const listedLevels = (column) =>
  column?.levels?.length <= MOST_LEVELS_LISTED && column.levels.length === column.level_count
    ? column.levels.join("\n")
    : "";

function Declaration({ dataset, column, close }) {
  const { name } = column;
  const before = dataset.options.columns[name] ?? { missing: [], labels: [] };
  const present = before.levels?.join("\n") ?? listedLevels(column);
  const form = useSlot({
    type: column.type,
    levels: present,
    format: before.format ?? "",
    missing: before.missing.join("\n"),
    labels: before.labels.join("\n"),
  });
  const { type, levels, format, missing, labels } = form.value;
  const [isFactor, isTime] = [
    ["factor", "ordered"],
    ["date", "datetime"],
  ].map((types) => types.includes(type));
  // Levels that are declared are the only ones that later files may have, so they are sent only when needed.
  const ordersLevels = isFactor && (before.levels || type === "ordered" || levels !== present);
  const declared = withoutEmpty({
    type,
    levels: ordersLevels ? lines(levels).filter((level) => !lines(missing).includes(level)) : null,
    format: isTime ? format.trim() : null,
    missing: lines(missing),
    labels: lines(labels),
  });
  const columns = { [name]: declared };
  const { run, busy, error, refusal } = useWork();
  const submit = () =>
    run(() => post(path`datasets/${dataset.id}/declarations`, { columns }).then(close));
  const panel = useRef();
  useLayoutEffect(() => panel.current.querySelector("select").focus(), []);
  return html`
    <div class="panel" ref=${panel}>
      <${Form} submit=${submit} aria-label=${`Declare ${name}`}>
        <h3>${name}</h3>
        <div class="fields">
          <${Select} label="Type" of=${form.at("type")} choices=${TYPES} />
          ${isFactor && html`
            <${Text}
              lines
              label="Levels in order"
              of=${form.at("levels")}
              placeholder="one a line; else sorted"
            />
          `}
          ${isTime && html`
            <${Text} label="Date format" of=${form.at("format")} suggestions=${["%d/%m/%Y", "%m/%d/%Y"]} />
          `}
          <${Options} names="missing labels" of=${form} />
        </div>
        <div class="actions">
          <button class="primary" aria-disabled=${busy}>
            Save as a new version
          </button>
          <button type="button" onClick=${close}>
            Cancel
          </button>
        </div>
        ${refusal}
        ${error?.code === "needs_file" && html`
          <${FromFiles} dataset=${dataset} options=${{ columns }} then=${close} />
        `}
      <//>
    </div>
  `;
}
