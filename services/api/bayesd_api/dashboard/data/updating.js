// New versions of a data set from files: more rows, other rows, or the same files read in another way.

import { kept } from "../lib/address.js";
import { Check, More, useSlot } from "../lib/fields.js";
import { joined } from "../lib/format.js";
import { OPTIONS } from "../lib/options.js";
import { html } from "../lib/view.js";
import { DropZone, ReadingOptions, optionsOf } from "./choosing.js";
import { begin, filesOf } from "./uploads.js";

const ROW_NAMES = "...1";

export function AddRows({ dataset }) {
  const options = useSlot({});
  const take = (change) => (files) => {
    begin({ files, dataset, change, options: options.value });
    options.set({});
  };
  return html`
    <p class="hint">Either makes a new version. Earlier versions and their fits stay as they are.</p>
    <div class="split">
      <${DropZone} title="Add rows" take=${take("append")}>
        Files with the same columns, and only new rows
      <//>
      <${DropZone} title="Replace all rows" take=${take("replace")}>
        Files with everything so far
      <//>
    </div>
    <${More} label="Reading options">
      <${ReadingOptions} of=${options} />
    <//>
  `;
}

export function ReadAgain({ dataset }) {
  const own = optionsOf(dataset);
  const options = kept("reading", own);
  const { format, encoding, delimiter, decimal, header_row, sheets, inherited } = dataset.reading;
  const carriedOver = ([name, value]) => {
    const { label, choices } = OPTIONS[name];
    return !(name in dataset.reading) && `${label.toLowerCase()}: ${choices?.[value] ?? value}, as before`;
  };
  const found = [
    OPTIONS.format.choices[format],
    encoding,
    delimiter && `separated by ${delimiter === "\t" ? "tabs" : `“${delimiter}”`}`,
    decimal && `decimal ${OPTIONS.decimal.choices[decimal]}`,
    header_row && `names in row ${header_row}`,
    sheets?.length > 1 && `its sheets are ${sheets.join(", ")}`,
    ...Object.entries(inherited).map(carriedOver),
  ];
  // Rows that were skipped would be skipped again if nothing were said.
  const cleared = ["skip_after_header", "skip_footer"].filter(
    (name) => own[name] && options.value[name] === "",
  );
  const unskipped = Object.fromEntries(cleared.map((name) => [name, 0]));
  const hasRowNames = dataset.reading.notes.some((note) => note.includes(`'${ROW_NAMES}'`));
  const keepsRowNames = useSlot(false);
  const columns = keepsRowNames.value ? { [ROW_NAMES]: {} } : undefined;
  return html`
    <p>
      <strong>${dataset.filename}</strong> was read as: ${joined(found)}
    </p>
    <${ReadingOptions} of=${options} />
    ${hasRowNames && html`<${Check} label="Keep the unnamed first column" of=${keepsRowNames} />`}
    <${FromFiles} dataset=${dataset} options=${{ ...options.value, ...unskipped, columns }} />
  `;
}

/**
 * Reads the data set's files again with `options`. The service keeps no files, so they may have to be
 * chosen.
 */
export function FromFiles({ dataset, options, then }) {
  const take = (files) => {
    then?.();
    begin({ files, dataset, change: "replace", options });
  };
  const files = filesOf(dataset);
  if (files) {
    const named = files.length > 1 ? `the ${files.length} files` : files[0].name;
    return html`
      <div class="actions">
        <button type="button" class="primary" onClick=${() => take(files)}>
          Read ${named} again
        </button>
      </div>
    `;
  }
  return html`
    <${DropZone} title="Choose the files again" take=${take}>
      All that hold its rows. They make a new version, in place of the rows that it has
    <//>
  `;
}
