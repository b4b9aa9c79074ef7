// A table of one or several fits, to paste into a paper.

import { kept } from "../lib/address.js";
import { Check, among } from "../lib/fields.js";
import { Download } from "../lib/figure.js";
import { fileName, fitName } from "../lib/format.js";
import { html } from "../lib/view.js";

const STATISTICS = { r2: "R²", icc: "ICC", elpd: "elpd" };
const FORMATS = [
  ["HTML, for Word", "html", "html"],
  ["Markdown", "markdown", "md"],
  ["LaTeX", "latex", "tex"],
];

export function PaperTable({ fits, how }) {
  const statistics = kept("statistics", []);
  const labels = fits.flatMap(({ letter, name }) => (letter ? [name ?? letter] : []));
  const body = { ...how, fits: fits.map(({ id }) => id), labels, statistics: statistics.value };
  const subject = fits.map(fitName).join(" vs ");
  const download = ([label, format, extension]) => html`
    <${Download} route="tables" body=${{ ...body, format }} name=${fileName([subject, "table"], extension)}>
      ${label}
    <//>
  `;
  const check = ([name, label]) => html`<${Check} label=${`With ${label}`} of=${among(statistics, name)} />`;
  return html`
    <h2>Table for a paper</h2>
    <div class="fields">${Object.entries(STATISTICS).map(check)}</div>
    <div class="actions">${FORMATS.map(download)}</div>
  `;
}
