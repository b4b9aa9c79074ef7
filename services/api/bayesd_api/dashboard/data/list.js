// The data sets, and the way to a new one.

import { path } from "../lib/address.js";
import { session } from "../lib/api.js";
import { More, Text, useSlot } from "../lib/fields.js";
import { count, when } from "../lib/format.js";
import { Heading, List } from "../lib/page.js";
import { NUMBER } from "../lib/table.js";
import { html } from "../lib/view.js";
import { DropZone, ReadingOptions } from "./choosing.js";
import { begin } from "./uploads.js";

const FRESH = { name: "", options: {} };
const COLUMNS = [
  ["Data set", (each) => html`<a href=${path`#/data/${each.id}`}>${each.label}</a>`, "name"],
  ["Rows", (each) => count(each.rows), NUMBER],
  ["Version", (each) => each.version, NUMBER],
  ["Changed", (each) => when(each.created_at), NUMBER],
];

export const DatasetsPage = () => html`
  <${Heading} title="Data" />
  ${session.canWrite && html`<${NewDataset} />`}
  <${List} route="datasets" columns=${COLUMNS} none="There are no data sets yet." />
`;

function NewDataset() {
  const form = useSlot(FRESH);
  const take = (files) => {
    begin({ files, name: form.value.name.trim(), options: form.value.options });
    form.set(FRESH);
  };
  return html`
    <${DropZone} title="Drop files here, or choose them" take=${take}>
      CSV, Excel, Parquet, SPSS, Stata, R or JSON, with a row for each observation
    <//>
    <${More} label="Name and reading options">
      <div class="fields">
        <${Text} prose label="Name" of=${form.at("name")} placeholder="that of the file" />
      </div>
      <${ReadingOptions} of=${form.at("options")} />
    <//>
  `;
}
