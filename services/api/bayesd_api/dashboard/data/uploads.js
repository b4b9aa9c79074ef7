// Files on their way to the service. They belong to the tab, so leaving a page does not drop them.

import { address, go, here, path } from "../lib/address.js";
import { post, uniqueText } from "../lib/api.js";
import { lines, withoutEmpty } from "../lib/typed.js";
import { redraw } from "../lib/view.js";

/**
 * Each is for one data set. It has the `files` still to send, the `options` of the first, and a `state`:
 * `undecided`, `sending`, `refused` or `done`. It also has a `name` for a new data set, or a `dataset` and a
 * `change`.
 */
export const uploads = [];

// By data set, the files that this tab made it from, so that they can be read again without being chosen
// again.
const sources = new Map();

export const stem = (file) => file.name.replace(/(\.\w+)?(\.(gz|bz2|xz))?$/, "").replace(/^\.+/, "");

export function filesOf({ id, rows, filename }) {
  const known = sources.get(id);
  return known?.rows === rows && known.files.at(-1).name === filename ? known.files : null;
}

export function begin(fields) {
  const [first, ...others] = fields.files;
  uploads
    .filter(
      (each) => each.state === "done" || (each.state === "refused" && each.files[0].name === first.name),
    )
    .forEach(dismiss);
  const upload = { id: uniqueText(), options: {}, ...fields };
  uploads.push(upload);
  return others.length && !upload.dataset ? update(upload, { state: "undecided" }) : send(upload);
}

export function update(upload, changes) {
  Object.assign(upload, changes);
  redraw();
}

export function dismiss(upload) {
  uploads.splice(0, Infinity, ...uploads.filter((each) => each !== upload));
  redraw();
}

export async function send(upload, changes) {
  const page = address.parts.join("/");
  update(upload, { ...changes, state: "sending" });
  try {
    while (upload.files.length) await sendFirst(upload);
  } catch (error) {
    return update(upload, { state: "refused", error });
  }
  update(upload, { state: "done" });
  if (
    page === address.parts.join("/") &&
    uploads.every((each) => each === upload || each.state === "refused")
  ) {
    dismiss(upload);
    const isOpen = address.parts[1] === upload.dataset.id; // and may hold a model that is being typed
    go(isOpen ? here({ tab: null, reading: null, version: null }) : path`#/data/${upload.dataset.id}`);
  }
}

async function sendFirst(upload) {
  const {
    files: [file, ...rest],
    dataset,
    change,
    options,
  } = upload;
  const { columns, missing, labels, ...layout } = options;
  // An empty code stands in for none, where the data set's own codes would otherwise carry over.
  const codes = (text) => (text == null ? undefined : lines(text).length ? lines(text) : [""]);
  const query = {
    ...withoutEmpty(layout),
    ...(dataset ? { change } : { name: upload.name || stem(file) || undefined }),
    filename: file.name,
    missing: dataset ? codes(missing) : lines(missing),
    labels: dataset ? codes(labels) : lines(labels),
    columns: columns && JSON.stringify(columns),
  };
  const route = dataset ? path`datasets/${dataset.id}/versions` : "datasets";
  const once = `${upload.id}-${rest.length}`;
  const saved = await post(route, file.slice(0, file.size, "application/octet-stream"), { query, once });
  const earlier = change === "append" ? filesOf(dataset) : [];
  sources.set(saved.id, earlier && { files: [...earlier, file], rows: saved.rows });
  // The service carries options over to the next file only where that file bears them out.
  update(upload, { files: rest, dataset: saved, change: "append", options: {} });
}
