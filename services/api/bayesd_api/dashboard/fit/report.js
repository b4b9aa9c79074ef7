// What to take away from a fit: its report and draws, the request that repeats it, and its Stan program.

import { kept, path } from "../lib/address.js";
import { Action, Answer, useAnswer } from "../lib/answers.js";
import { text } from "../lib/api.js";
import { Select } from "../lib/fields.js";
import { Download, save } from "../lib/figure.js";
import { fileName, fitName } from "../lib/format.js";
import { html } from "../lib/view.js";
import { Preview } from "../model/preview.js";
import { codeFor } from "./code.js";

export function Report({ fit, route, model, how }) {
  const download = (label, what, format, extension, request) => html`
    <${Download} route=${`${route}/${what}`} name=${fileName([fitName(fit), what], extension)} ...${request} query=${{ ...request?.query, format }}>${label}<//>
  `;
  const draws = html`<h2>Draws</h2>
    <div class="actions">${download("CSV", "draws", "csv", "csv")}${download("Parquet", "draws", "parquet", "parquet")}${download("netCDF, for ArviZ", "draws", "netcdf", "nc")}</div>`;
  if (!model) return draws;
  return html`<div class="split">
    <section>
      <h2>Report</h2>
      <p class="hint">One file with the model, priors, estimates, plots, diagnostics and a paragraph to edit into a paper.</p>
      <div class="actions">${download("Report", "report", "html", "html", { query: how })}${download("Report as Markdown", "report", "markdown", "md", { query: how })}</div>
      ${draws}
      <h2>The model as it was sampled</h2>
      <${Preview} of=${model} />
    </section>
    <section><h2>Code</h2><${Code} fit=${fit} /></section>
  </div>`;
}

function Code({ fit }) {
  const language = kept("language", "Python");
  const requests = codeFor(fit, new URL(".", location.href).href.replace(/\/$/, ""));
  const choices = [...Object.keys(requests).map((name) => [name, `The request, in ${name}`]), ["Stan", "The Stan program"]];
  return html`
    <div class="fields"><${Select} label="Show" of=${language} choices=${choices} /></div>
    ${language.value === "Stan"
      ? html`<${Program} fit=${fit} />`
      : html`<${Listing} code=${requests[language.value]} name=${fileName([fitName(fit)], EXTENSIONS[language.value])} />
          <p class="hint">It takes your key from BAYESD_API_KEY. With the same seed, it gives this fit.</p>`}
  `;
}

const EXTENSIONS = { Python: "py", R: "R", curl: "sh" };

export function Program({ fit }) {
  const route = path`fits/${fit.id}/program`;
  const program = useAnswer((options) => text(route, options), route);
  return html`<${Answer} to=${program}>${(code) => html`<${Listing} code=${code} name=${fileName([fitName(fit)], "stan")} />`}<//>`;
}

// Only a secure page has a clipboard.
const Listing = ({ code, name }) => html`
  <pre class="listing" tabindex="0">${code}</pre>
  <div class="actions">
    ${navigator.clipboard && html`<${Action} look="quiet" work=${() => navigator.clipboard.writeText(code)}>Copy<//>`}
    <${Action} look="quiet" work=${() => save(new Blob([code]), name)}>Save<//>
  </div>
`;
