// What a model makes of its data: the rows, the coding of factors, and every prior in force.

import { count, counted, joined } from "../lib/format.js";
import { Notes } from "../lib/messages.js";
import { Table, nameColumn } from "../lib/table.js";
import { html } from "../lib/view.js";
import { boundsOf } from "./definition.js";

/** With `setPrior`, each default prior offers to be changed. */
export function Preview({ of: { rows, responses, priors, contrasts, groups, notes }, setPrior }) {
  const lacking = Object.entries(rows.missing).map(([name, each]) => `${name}: ${count(each)}`);
  const reference = ({ coding, levels }) => (coding === "treatment" ? `, against ${levels[0]}` : "");
  const facts = [
    `${counted(rows.used, "row")} used`,
    rows.filtered && `${count(rows.filtered)} filtered out`,
    rows.dropped && `${count(rows.dropped)} dropped for missing values (${lacking.join(", ")})`,
    ...responses.map(({ family, links }) => (links.mu ? `${family}, ${links.mu} link` : family)),
    ...new Set(groups.map((each) => `${each.group}: ${counted(each.levels, "level")}`)),
    ...contrasts.map((each) => `${each.factor}: ${each.coding} coding${reference(each)}`),
  ];
  const change = (row) => html`
    <button
      type="button"
      class="quiet"
      onClick=${() => setPrior(row)}
      aria-label=${`Set the prior of ${row.parameter}`}
    >
      Set
    </button>
  `;
  const columns = [
    nameColumn("Parameter", (row) => row.parameter),
    ["Prior", (row) => [row.prior, html`<span class="hint">${boundsOf(row)}</span>`], "name code"],
    ["Source", (row) => (row.source === "user" ? "yours" : ["default ", setPrior && change(row)])],
  ];
  return html`
    <p class="facts">${joined(facts)}</p>
    <${Notes} texts=${notes.map((each) => each.message)} />
    <${Table} columns=${columns} rows=${priors} />
  `;
}
