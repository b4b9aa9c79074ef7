// Uploading a file, the list of data sets, and one data set with its columns.

import { get, path, post, remove } from "./api.js";
import { action, code, field, fill, form, go, h, link, notes, paged, select, show, table } from "./dom.js";
import { NUMBER, count, counted, dataName, short, when } from "./format.js";
import { modelEditor } from "./model.js";

const LEVELS_SHOWN = 6;

export async function datasetsPage() {
  const columns = [
    ["Data set", (each) => link(path`#/data/${each.id}`, dataName(each))],
    ["Rows", (each) => count(each.rows), NUMBER],
    ["Version", (each) => each.version, NUMBER],
    ["Uploaded", (each) => when(each.created_at), NUMBER],
  ];
  const list = await paged("datasets", (items) => items.length > 0 && table(null, columns, items));
  return [h("h1", "Data"), uploader(), list];
}

function uploader() {
  const outcome = h("div", { ariaLive: "polite" });
  const options = {
    sheet: code(),
    header_row: code({ type: "number", min: 0 }),
    skip_after_header: code({ type: "number", min: 0 }),
    skip_footer: code({ type: "number", min: 0 }),
    decimal: select([
      ["", ""],
      [".", "point"],
      [",", "comma"],
    ]),
    delimiter: code(),
    quotes: select(["", "true", "false"]),
    encoding: code(),
    fill: select(["", "true"]),
    missing: code({ placeholder: "-99, not done" }),
    labels: code({ placeholder: "NA, None" }),
  };
  const again = h("button", { hidden: true }, "Upload again");
  const fields = Object.entries(options).map(([name, control]) => field(name, control));
  const details = h("details", h("summary", "Reading options"), h("div.fields", fields), again);
  let chosen;
  const upload = (file = chosen) => {
    if (!(chosen = file)) return;
    fill(outcome, h("p.note", `Reading ${file.name}…`));
    show(outcome, async () => {
      const query = Object.fromEntries(Object.entries(options).map(([name, { value }]) => [name, value]));
      for (const name of ["missing", "labels"])
        query[name] = query[name].split(",").map((each) => each.trim());
      query.filename = file.name;
      try {
        const bytes = file.slice(0, file.size, "application/octet-stream");
        go(path`#/data/${(await post("datasets", bytes, { query })).id}`);
      } catch (error) {
        again.hidden = false;
        throw error;
      }
    });
  };
  const picker = h("input", { type: "file" });
  picker.onchange = () => {
    upload(picker.files[0]);
    picker.value = ""; // so that the same file, once mended, can be chosen again
  };
  const zone = h(
    "label.drop",
    { ondrop: (event) => upload(event.dataTransfer.files[0]) },
    h("strong", "Drop a file here, or choose one"),
    h("span", "CSV, Excel, Parquet, SPSS, Stata, R or JSON, with a row for each observation"),
    picker,
  );
  return form(upload, zone, outcome, details);
}

export async function datasetPage({ id, query }) {
  const [dataset, families, earlier] = await Promise.all([
    get(path`datasets/${id}`),
    get("families"),
    query.has("from") && get(path`fits/${query.get("from")}`),
  ]);
  const outcome = h("div");
  const discard = async () => {
    if (!confirm(`Delete ${dataName(dataset)}, with all its fits and schedules?`)) return;
    await remove(path`datasets/${id}`, { query: { with_fits: true } });
    go("#/data");
  };
  const facts = [counted(dataset.rows, "row"), counted(dataset.columns.length, "column")];
  if (dataset.reading.sheet) facts.push(`sheet ${dataset.reading.sheet}`);
  return [
    h("div.heading", h("h1", dataName(dataset)), action("Delete", outcome, discard, "quiet")),
    h("p.facts", [...facts, `version ${dataset.version}`].join(" · ")),
    outcome,
    notes(dataset.reading.notes),
    h(
      "div.split",
      h("section", h("h2", "Model"), modelEditor(dataset, families.results, earlier)),
      h("section", h("h2", "Columns"), columnTable(dataset.columns)),
    ),
  ];
}

function columnTable(columns) {
  const values = (column) => [
    valuesOf(column),
    notes([column.problem].filter(Boolean), "warning"),
    notes(column.notes),
  ];
  const layout = [
    ["Name", (column) => column.name, "code"],
    ["Type", (column) => column.type],
    ["Values", values],
    ["Missing", (column) => count(column.missing), NUMBER],
  ];
  return table(null, layout, columns);
}

function valuesOf({ type, levels, level_count, minimum, maximum, mean, earliest, latest }) {
  if (levels) {
    const first = levels.slice(0, LEVELS_SHOWN).join(type === "ordered" ? " < " : ", ");
    return level_count > LEVELS_SHOWN ? `${count(level_count)} levels: ${first}, …` : first;
  }
  if (earliest) return `${earliest} to ${latest}`;
  if (mean == null) return "";
  return type === "logical" ? `${short(100 * mean)}% true` : `${short(minimum)} to ${short(maximum)}`;
}
