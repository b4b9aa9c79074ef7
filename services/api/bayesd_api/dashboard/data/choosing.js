// Choosing files, and saying how to read them.

import { Options } from "../lib/fields.js";
import { html } from "../lib/view.js";

const LAYOUT =
  "sheet header_row skip_after_header skip_footer decimal delimiter quotes encoding fill format";

export const ReadingOptions = ({ of }) => html`
  <div class="fields even">
    <${Options} names=${`${LAYOUT} missing labels`} of=${of} />
  </div>
`;

/** A data set's own options, as those fields hold them. Its declarations carry over by themselves. */
export function optionsOf({ options }) {
  const layout = LAYOUT.split(" ").map((name) => [
    name,
    name === "fill" ? options.fill || "" : (options[name] ?? ""),
  ]);
  return {
    ...Object.fromEntries(layout),
    missing: options.missing.join("\n"),
    labels: options.labels.join("\n"),
  };
}

/** Advice to set an option adds to a list of codes, and replaces any other value. */
export const withOption = (options, name, value) => ({
  ...options,
  [name]: ["missing", "labels"].includes(name) ? `${options[name] ?? ""}\n${value}`.trim() : value,
});

export function DropZone({ title, take, children }) {
  const taken = (files) =>
    files.length &&
    take([...files].sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true })));
  const onChange = ({ target }) => {
    taken(target.files);
    target.value = ""; // so that the same file, once mended, can be chosen again
  };
  return html`
    <label class="drop" onDrop=${({ dataTransfer }) => taken(dataTransfer.files)}>
      <strong>${title}</strong>
      <span class="hint">${children}</span>
      <input type="file" multiple onChange=${onChange} />
    </label>
  `;
}
