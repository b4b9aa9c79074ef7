// Tables, and the columns that many of them share.

import { NONE, capitalised, count, fixed, percent, ratio } from "./format.js";
import { Notes } from "./messages.js";
import { html, useState } from "./view.js";

const FIRST_ROWS = 200;
const MOST_COLUMNS_UNSTACKED = 3;

export const NUMBER = "number";

/**
 * A column is `[title, (row, index) => cell, class]`, or false. Where there is little room, each row's cells
 * go below its first, unless the table `scrolls`.
 */
export function Table({ columns, rows, scrolls }) {
  const [most, setMost] = useState(FIRST_ROWS);
  const shown = columns.filter(Boolean);
  const layout = scrolls ? "scrolls" : shown.length > MOST_COLUMNS_UNSTACKED ? "stacks" : "";
  const cells = (row, at) =>
    shown.map(([title, cell, look]) => html`
      <td class=${look} data-title=${title}>
        ${cell(row, at)}
      </td>
    `);
  return html`
    <div class=${`table ${layout}`}>
      <table>
        <thead>
          <tr>
            ${shown.map(([title, , look]) => html`
              <th scope="col" class=${look}>
                ${title}
              </th>
            `)}
          </tr>
        </thead>
        <tbody>
          ${rows.slice(0, most).map((row, at) => html`
            <tr key=${row.id}>${cells(row, at)}</tr>
          `)}
        </tbody>
      </table>
      ${rows.length > most && html`
        <button type="button" onClick=${() => setMost(5 * most)}>
          Show more of the ${count(rows.length)} rows
        </button>
      `}
    </div>
  `;
}

/** A table of an answer's rows, with the reasons for any gaps in them. `name` gives a row's label. */
export const Results = ({ name, ...table }) => html`
  <${Table} ...${table} />
  <${Notes}
    tone="hint"
    texts=${table.rows
      .filter((row) => row.reason)
      .slice(0, 20)
      .map((row) => `${name(row)}: ${row.reason}`)}
  />
`;

/** Lets a long name break between its parts. */
export const breakable = (name) => name.split(/(?<=_(?!_)|:)/).map((part) => [part, html`<wbr />`]);
export const nameColumn = (title, name) => [title, (row) => breakable(name(row)), "name code"];
export const below = (text) => text && html`<div class="hint">${text}</div>`;

/** A column for a field, unless all rows have the same there. */
export const ifVaried = (title, field, rows) =>
  new Set(rows.map((row) => row[field])).size > 1 && [title, (row) => row[field], "name"];

/** Two decimals, or as many as show two digits of the error. */
export const toError = (value, error) =>
  fixed(value, Math.max(2, 1 - Math.floor(Math.log10(error || 1))));

/** A summary of draws, titled as its answer says. If that has no `probability`, each row has its own. */
export function estimateColumns({ center, interval, probability }) {
  const cell = (name) => (row) => toError(row[name], row.est_error);
  const range = (row) =>
    row.lower == null && row.upper == null ? NONE : `[${cell("lower")(row)}, ${cell("upper")(row)}]`;
  const kind = interval === "highest_density" ? "HDI" : "interval";
  const own = (row) => [range(row), row.probability && below(`${percent(row.probability)} ${kind}`)];
  return [
    [center ? capitalised(center) : "Estimate", cell("estimate"), NUMBER],
    [{ mean: "SD", median: "MAD" }[center] ?? "Error", cell("est_error"), NUMBER],
    probability ? [`${percent(probability)} ${kind}`, range, NUMBER] : [capitalised(kind), own, NUMBER],
  ];
}

export const BOUND_SIGNS = { lower: ">", upper: "<" };

/** A Bayes factor under its `symbol`, and which of `[what it is for, what it is against]` it favours. */
export function bayesFactor(symbol, { value, logarithm, bound, limit }, [above, under]) {
  const [size, log] = bound ? [limit] : [value, logarithm ?? undefined];
  if (size == null && log == null) return NONE;
  const side = Math.sign(log ?? size - 1);
  const favoured = side > 0 ? bound !== "upper" && above : side < 0 && bound !== "lower" && under;
  return [
    `${symbol} ${BOUND_SIGNS[bound] ?? "="} ${ratio(size, log)}`,
    below(favoured && `favours ${favoured}`),
  ];
}
