// The uploads that are under way or need a decision, shown above every page.

import { path } from "../lib/address.js";
import { Action } from "../lib/answers.js";
import { ask } from "../lib/api.js";
import { Form, More, Text } from "../lib/fields.js";
import { counted } from "../lib/format.js";
import { Refusal, Remedy } from "../lib/messages.js";
import { html, slot, useEffect } from "../lib/view.js";
import { ReadingOptions, withOption } from "./choosing.js";
import { begin, dismiss, send, stem, update, uploads } from "./uploads.js";

const STATES = { undecided: Undecided, sending: Sending, refused: Refused, done: Done };

export const Uploads = () =>
  uploads.map((upload) => html`
    <section class="upload" key=${upload.id} aria-label="Upload">
      <${STATES[upload.state]} upload=${upload} />
      ${upload.state !== "sending" && html`
        <button type="button" class="quiet" onClick=${() => dismiss(upload)}>
          Dismiss
        </button>
      `}
    </section>
  `);

const fieldOf = (upload, name) => slot(upload[name], (value) => update(upload, { [name]: value }));

function Undecided({ upload }) {
  const apart = () => {
    dismiss(upload);
    for (const file of upload.files) begin({ files: [file], options: upload.options });
  };
  return html`
    <div>
      <p>
        <strong>${counted(upload.files.length, "file")}:</strong>${" "}
        ${upload.files.map((file) => file.name).join(", ")}
      </p>
      <div class="fields">
        <${Text}
          prose
          label="Name for them together"
          of=${fieldOf(upload, "name")}
          placeholder=${stem(upload.files[0])}
        />
        <button type="button" class="primary" onClick=${() => send(upload)}>
          One data set with all rows
        </button>
        <button type="button" onClick=${apart}>
          A data set for each
        </button>
      </div>
    </div>
  `;
}

function Sending({ upload: { files } }) {
  useEffect(() => {
    const warn = (event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);
  const more = files.length > 1 && `, and then ${counted(files.length - 1, "more file")}`;
  return html`
    <p class="actions">
      <progress aria-label="Progress" />
      <span>
        Reading ${files[0]?.name}
        ${more}…
      </span>
    </p>
  `;
}

function Done({ upload: { dataset } }) {
  return html`
    <p>
      <a href=${path`#/data/${dataset.id}`}>${dataset.label}</a> has ${counted(dataset.rows, "row")}.
    </p>
  `;
}

function Refused({ upload }) {
  const { error, files, options, dataset } = upload;
  const again = (changes) => send(upload, changes);
  const button = (label, changes) => html`
    <button type="button" onClick=${() => again(changes)}>
      ${label}
    </button>
  `;
  const replace = button("Replace all rows with it", { change: "replace" });
  const skip = files.length > 1 && button("Skip this file", { files: files.slice(1), options: {} });
  const refusal = (ways) => html`
    <${Refusal} error=${{ detail: error.detail }}>
      ${ways}
      ${skip}
    <//>
  `;
  const toNamesake = (change) => async () =>
    again({ change, dataset: await ask(path`datasets/${upload.name || stem(files[0])}`) });
  const choices = {
    name_taken: () =>
      refusal(
        html`
          <${Action} work=${toNamesake("append")}>Add these rows to it<//>
          <${Action} work=${toNamesake("replace")}>Replace its rows<//>
          <div class="fields">
            <${Text} prose label="Or another name" of=${fieldOf(upload, "name")} />
            <button>Upload under that name</button>
          </div>
        `,
      ),
    repeated_rows: () =>
      refusal([
        replace,
        button("Add them all the same", { options: { ...options, allow_repeats: true } }),
      ]),
    different_columns: () => refusal(replace),
    different_type: () => refusal(replace),
  };
  const otherwise = () => html`
    <${Remedy.Provider} value=${(name, value) => again({ options: withOption(options, name, value) })}>
      <${Refusal} error=${error} />
    <//>
    <${More} label="How to read this file" open>
      <${ReadingOptions} of=${fieldOf(upload, "options")} />
    <//>
    <div class="actions">
      <button class="primary">Upload again</button>
      ${skip}
    </div>
  `;
  return html`
    <${Form} submit=${again}>
      <p>
        <strong>${files[0].name}</strong>
        ${dataset && `, for ${dataset.label}`}
      </p>
      ${(choices[error.code] ?? otherwise)()}
    <//>
  `;
}
