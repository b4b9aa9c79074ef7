// One version of a data set: a model for it, its columns and rows, and its other versions.

import { FitList } from "../fit/list.js";
import { address, go, here, kept, path } from "../lib/address.js";
import { Ask, Paged } from "../lib/answers.js";
import { session } from "../lib/api.js";
import { Download } from "../lib/figure.js";
import { NONE, count, counted, fileName, joined, when } from "../lib/format.js";
import { Notes, Remedy } from "../lib/messages.js";
import { Delete, Heading, Tabs } from "../lib/page.js";
import { NUMBER, Table } from "../lib/table.js";
import { html } from "../lib/view.js";
import { ModelEditor } from "../model/editor.js";
import { optionsOf, withOption } from "./choosing.js";
import { Columns } from "./columns.js";
import { AddRows, ReadAgain } from "./updating.js";

const ROWS_A_PAGE = 50;
const CHANGES = {
  upload: "first upload",
  append: "rows added",
  replace: "rows replaced",
  declare: "columns declared",
};

export const DatasetPage = ({ id }) => html`
  <${Ask} live route=${path`datasets/${id}`} query=${{ version: address.query.get("version") }}>
    ${(dataset) => html`<${Dataset} dataset=${dataset} />`}
  <//>
`;

function Dataset({ dataset }) {
  const { id, label, rows, columns, reading, version, latest_version } = dataset;
  const isLatest = version === latest_version;
  const editable = session.canWrite && isLatest;
  const tabs = [
    ["model", session.canWrite ? "Model and columns" : "Columns", ModelAndColumns],
    ["rows", "Rows", Rows],
    ["fits", "Fits", Fits],
    editable && ["add", "Add or replace rows", AddRows],
    editable && ["reading", "Read again", ReadAgain],
    ["versions", "Versions", Versions],
  ];
  const remedy = (name, value) =>
    go(here({ tab: "reading", reading: JSON.stringify(withOption(optionsOf(dataset), name, value)) }));
  const sheet = reading.sheet && `sheet ${reading.sheet}`;
  return html`
    <${Remedy.Provider} value=${editable ? remedy : null}>
      <${Heading} title=${label}>
        <${Delete}
          route=${path`datasets/${id}`}
          query=${{ with_fits: true }}
          sure=${`Delete ${label}, with all its versions, fits and schedules?`}
        />
      <//>
      <p class="facts">
        ${joined([counted(rows, "row"), counted(columns.length, "column"), sheet, `version ${version}`])}
      </p>
      ${!isLatest && html`
        <p class="note">
          This is version ${version} of ${latest_version}. Fits can be compared only on the same rows.${" "}
          <a href=${here({ version: null })}>Use the latest version</a>
        </p>
      `}
      <${Notes} texts=${reading.notes} />
      <${Tabs} tabs=${tabs} dataset=${dataset} editable=${editable} />
    <//>
  `;
}

const ModelAndColumns = ({ dataset, editable }) => html`
  <div class="split">
    ${session.canWrite && html`
      <section>
        <h2>Model</h2>
        <${ModelEditor} dataset=${dataset} />
      </section>
    `}
    <section>
      <h2>Columns</h2>
      <${Columns} dataset=${dataset} editable=${editable} />
    </section>
  </div>
`;

const Fits = ({ dataset }) => html`<${FitList} dataset=${dataset.id} />`;

function Rows({ dataset: { id, label, version, columns } }) {
  const first = kept("row", "0");
  const download = (format, title) => html`
    <${Download}
      look="quiet"
      route=${path`datasets/${id}/export`}
      query=${{ version, format }}
      name=${fileName([label, `version ${version}`], format)}
    >
      ${title}
    <//>
  `;
  const turn = (title, to) => html`
    <button type="button" onClick=${() => first.set(String(to))}>
      ${title}
    </button>
  `;
  const table = ({ total, offset, rows }) => {
    const cells = columns.map(({ name, type }) => [
      name,
      (row) => String(row[name] ?? NONE),
      type === "numeric" ? NUMBER : null,
    ]);
    return html`
      <div class="actions">
        <span>
          Rows ${count(offset + 1)} to ${count(offset + rows.length)} of ${count(total)}
        </span>
        ${offset > 0 && turn("Previous", Math.max(0, offset - rows.length))}
        ${offset + rows.length < total && turn("Next", offset + rows.length)}
        <span class="hint apart">Save all as ${download("csv", "CSV")} ${download("parquet", "Parquet")}</span>
      </div>
      <${Table}
        scrolls
        rows=${rows}
        columns=${[["Row", (_, at) => offset + at + 1, "number hint"], ...cells]}
      />
    `;
  };
  return html`
    <${Ask} route=${path`datasets/${id}/rows`} query=${{ version, offset: first.value, limit: ROWS_A_PAGE }}>
      ${table}
    <//>
  `;
}

function Versions({ dataset }) {
  const link = ({ version, latest_version }) => html`
    <a href=${here({ tab: null, version: version < latest_version ? version : null })}>
      Version ${version}
    </a>
  `;
  const columns = [
    ["Version", link],
    ["Change", (each) => CHANGES[each.change]],
    ["File", (each) => each.change !== "declare" && each.filename, "name"],
    ["Rows", (each) => count(each.rows), NUMBER],
    ["Made", (each) => when(each.created_at), NUMBER],
  ];
  // All versions have the data set's id, which cannot tell rows apart.
  const table = (items) => html`
    <${Table} columns=${columns} rows=${items.map((each) => ({ ...each, id: each.version }))} />
  `;
  return html`<${Paged} route=${path`datasets/${dataset.id}/versions`}>${table}<//>`;
}
