// What to take away from a fit: its report and draws, the request that repeats it, and its Stan program.

import { kept, path } from "../lib/address.js";
import { Action, Answer, useAnswer } from "../lib/answers.js";
import { text } from "../lib/api.js";
import { Check, Select } from "../lib/fields.js";
import { Download, save } from "../lib/figure.js";
import { fileName, fitName } from "../lib/format.js";
import { html } from "../lib/view.js";
import { Preview } from "../model/preview.js";
import { averagesRequest, keptAverages } from "./averages.js";
import { codeFor } from "./code.js";
import { keptHypotheses } from "./hypotheses.js";
import { keptMeans, meansRequest } from "./means.js";
import { PaperTable } from "./paper.js";

const REPORTS = [
  ["Report", "html", "html"],
  ["Report as Markdown", "markdown", "md"],
];
const DRAWS = [
  ["CSV", "csv", "csv"],
  ["Parquet", "parquet", "parquet"],
  ["netCDF, for ArviZ", "netcdf", "nc"],
];
const EXTENSIONS = { Python: "py", R: "R", curl: "sh" };

export function Report({ fit, route, model, how }) {
  const download = (label, what, extension, request) => html`
    <${Download}
      route=${`${route}/${what}`}
      name=${fileName([fitName(fit), what], extension)}
      ...${request}
    >
      ${label}
    <//>
  `;
  const draws = html`
    <h2>Draws</h2>
    <div class="actions">
      ${DRAWS.map(([label, format, extension]) =>
        download(label, "draws", extension, { query: { format } }),
      )}
    </div>
  `;
  if (!model) return draws;
  const parts = kept("report", { hypotheses: true });
  const hypotheses = keptHypotheses().value;
  const body = {
    ...how,
    hypotheses: parts.value.hypotheses ? hypotheses : [],
    marginal_means: parts.value.means ? [meansRequest(keptMeans(model).value, model, how)] : [],
    averages: parts.value.averages ? [averagesRequest(keptAverages(model).value, model, how)] : [],
  };
  const report = ([label, format, extension]) =>
    download(label, "report", extension, { body: { ...body, format } });
  return html`
    <div class="split">
      <section>
        <h2>Report</h2>
        <p class="hint">
          One file with the model, priors, estimates, plots, diagnostics and a paragraph to edit
          into a paper.
        </p>
        ${hypotheses.length > 0 && html`
          <${Check} label="With your hypotheses" of=${parts.at("hypotheses")} />
        `}
        <${Check} label="With the means and contrasts, as you set them" of=${parts.at("means")} />
        <${Check} label="With the average effects, as you set them" of=${parts.at("averages")} />
        <div class="actions">${REPORTS.map(report)}</div>
        <${PaperTable} fits=${[fit]} how=${how} />
        ${draws}
        <h2>The model as it was sampled</h2>
        <${Preview} of=${model} />
      </section>
      <section>
        <h2>Code</h2>
        <${Code} fit=${fit} />
      </section>
    </div>
  `;
}

function Code({ fit }) {
  const language = kept("language", "Python");
  const requests = codeFor(fit, new URL(".", location.href).href.replace(/\/$/, ""));
  const choices = [
    ...Object.keys(requests).map((name) => [name, `The request, in ${name}`]),
    ["Stan", "The Stan program"],
  ];
  return html`
    <div class="fields">
      <${Select} label="Show" of=${language} choices=${choices} />
    </div>
    ${language.value === "Stan" ? html`
      <${Program} fit=${fit} />
    ` : html`
      <${Listing}
        code=${requests[language.value]}
        name=${fileName([fitName(fit)], EXTENSIONS[language.value])}
      />
      <p class="hint">
        It takes your key from BAYESD_API_KEY. With the same seed, it gives this fit.
      </p>
    `}
  `;
}

export function Program({ fit }) {
  const route = path`fits/${fit.id}/program`;
  const program = useAnswer((options) => text(route, options), route);
  return html`
    <${Answer} to=${program}>
      ${(code) => html`<${Listing} code=${code} name=${fileName([fitName(fit)], "stan")} />`}
    <//>
  `;
}

// Only a secure page has a clipboard.
const Listing = ({ code, name }) => html`
  <pre class="listing" tabindex="0">
    ${code}
  </pre>
  <div class="actions">
    ${navigator.clipboard && html`
      <${Action} look="quiet" work=${() => navigator.clipboard.writeText(code)}>
        Copy
      <//>
    `}
    <${Action} look="quiet" work=${() => save(new Blob([code]), name)}>
      Save
    <//>
  </div>
`;
