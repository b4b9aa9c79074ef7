// The fits of the project or of one data set, to open or to tick for a comparison.

import { DatasetLink } from "../data/references.js";
import { go, kept, path } from "../lib/address.js";
import { Paged } from "../lib/answers.js";
import { session } from "../lib/api.js";
import { Form, among } from "../lib/fields.js";
import { fitName, when } from "../lib/format.js";
import { Heading, statusOf } from "../lib/page.js";
import { NUMBER, Table, below } from "../lib/table.js";
import { html } from "../lib/view.js";
import { particulars } from "../model/definition.js";

export const FitsPage = () => html`
  <${Heading} title="Fits" />
  <${FitList} />
`;

export const FitList = ({ dataset }) => html`
  <${Paged} route="fits" query=${{ dataset }}>
    ${(fits) => (fits.length ? html`<${Fits} fits=${fits} />` : html`<${None} />`)}
  <//>
`;

const None = () => html`
  <p class="hint">
    There are no fits yet.${" "}
    ${session.canWrite && html`
      <a href="#/data">Choose a data set</a> to fit a model to.
    `}
  </p>
`;

function Fits({ fits }) {
  const ticks = kept("ticked", []);
  const named = (fit) => {
    const { value, set } = among(ticks, fit.id);
    return html`
      <div class="ticked">
        <input
          type="checkbox"
          checked=${value}
          disabled=${fit.status !== "succeeded"}
          aria-label=${`Compare ${fitName(fit)}`}
          onChange=${({ target }) => set(target.checked)}
        />
        <div>
          <a href=${path`#/fits/${fit.id}`}>${fitName(fit)}</a>
          ${below(particulars(fit))}
        </div>
      </div>
    `;
  };
  const columns = [
    ["Fit", named, "name"],
    [
      "Data",
      (fit) => fit.dataset && html`<${DatasetLink} dataset=${fit.dataset} version=${fit.version} />`,
      "name",
    ],
    ["Status", statusOf, "unbroken"],
    ["Started", (fit) => when(fit.created_at), NUMBER],
  ];
  const chosen = ticks.value.filter((id) => fits.some((fit) => fit.id === id));
  return html`
    <${Form} submit=${() => go(`#/compare?${new URLSearchParams(chosen.map((id) => ["fit", id]))}`)}>
      <div class="actions">
        <button class="primary" disabled=${chosen.length < 2}>
          Compare
        </button>
        <span class="hint">Tick two or more fits of the same rows and response.</span>
      </div>
      <${Table} columns=${columns} rows=${fits} />
    <//>
  `;
}
