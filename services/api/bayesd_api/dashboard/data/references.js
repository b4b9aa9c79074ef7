// A data set as other pages name it or choose it. The API refers to one by its id, and the screen by its label.

import { path } from "../lib/address.js";
import { listOf, useAnswer } from "../lib/answers.js";
import { ask } from "../lib/api.js";
import { Select } from "../lib/fields.js";
import { html } from "../lib/view.js";

// A list names the same data set in many rows, which share one request.
const underWay = new Map();

function lookUp(id) {
  if (!underWay.has(id)) underWay.set(id, ask(path`datasets/${id}`).finally(() => underWay.delete(id)));
  return underWay.get(id);
}

/** Without a `version`, it is the latest. */
export function DatasetLink({ dataset, version, live }) {
  const { value, error, busy } = useAnswer(() => lookUp(dataset), dataset, live);
  if (error?.code === "not_found") return "a deleted data set";
  if (!value) return html`<span aria-busy=${busy}>…</span>`;
  const { label, latest_version: latest } = value;
  return html`
    <a href=${path`#/data/${dataset}` + (version ? `?version=${version}` : "")}>${label}</a>
    ${version && latest > 1 && `, version ${version}`}
    ${version && version < latest && ` of ${latest}`}
  `;
}

export function DatasetChoice({ label, of, none = "" }) {
  const { value } = useAnswer((options) => listOf("datasets", Infinity, options), "datasets");
  const choices = value?.items.map((each) => [each.id, each.label]) ?? (of.value ? [[of.value, "…"]] : []);
  return html`<${Select} label=${label} of=${of} choices=${[["", none], ...choices]} />`;
}
