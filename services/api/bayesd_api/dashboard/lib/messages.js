// The service's notes and refusals. Where they name an option of the API, the screen names its field.

import { OPTIONS } from "./options.js";
import { createContext, html, useContext } from "./view.js";

/** Holds `(option, value) => work`, where advice such as `skip_footer=1` can be taken with a click. */
export const Remedy = createContext(null);

const NAMES = Object.keys(OPTIONS);
const NO_WORDS = NAMES.filter((name) => name.includes("_"));
const MENTION = new RegExp(
  [
    `\`(?<quoted>${NAMES.join("|")})\`(?: to (?<truth>true|false))?`,
    `\\b(?<set>${NAMES.join("|")})=(?<value>[.,](?= )|[^ ]*[^ .,]|[.,])`,
    `\\b(?<bare>${NO_WORDS.join("|")}|(?<=[Ss]et )(?:sheet|encoding|format))\\b`,
  ].join("|"),
  "g",
);
const REWORDINGS = [
  [
    new RegExp(`\\b([Pp])ass (?=${NAMES.join("|")})`, "g"),
    (_, initial) => (initial === "P" ? "Set " : "set "),
  ],
  [/(?:as in )?\{"format": "(.*?)"\}/g, "with the date format $1"],
  [/Declare '\.\.\.1' to keep it/g, "It can be kept under “Read again”"],
  [/The job 'job_\w+'/g, "The work"],
  [/ in the option columns/g, ""],
  [/add "data2": .*/g, "add it under “Matrices”."],
  [/(?<=(?:to|in|and) )`by`/g, "“Separately by”"],
  [/give them as `dataset`/g, "choose the data set under “Over the rows of”"],
  [/for format=json/g, "save it as Vega-Lite"],
  [/, or set `draws`/g, ""],
  [/There is no (.*?)(?: or job)? '[a-z]+_[0-9a-f]{20}'/g, "There is no such $1"],
  [/ GET \/v1\/jobs lists them\./g, ""],
];

export function Advice({ text }) {
  const remedy = useContext(Remedy);
  const reworded = REWORDINGS.reduce((so, [pattern, words]) => so.replace(pattern, words), text);
  const parts = [];
  let from = 0;
  for (const { 0: whole, index, groups } of reworded.matchAll(MENTION)) {
    const { label, choices } = OPTIONS[groups.quoted ?? groups.set ?? groups.bare];
    const value = groups.value ?? groups.truth;
    const words = value == null ? `“${label}”` : `“${label}” to ${choices?.[value] ?? value}`;
    const onClick = groups.set && remedy && (() => remedy(groups.set, value));
    parts.push(
      reworded.slice(from, index),
      onClick ? html`
        <button type="button" class="remedy" onClick=${onClick}>
          ${words}
        </button>
      ` : (
        words
      ),
    );
    from = index + whole.length;
  }
  return [...parts, reworded.slice(from)];
}

/** `tone` is `note`, `warning` or `hint`. */
export const Notes = ({ texts, tone = "note" }) =>
  [...new Set(texts)].filter(Boolean).map((text) => html`
    <p class=${`${tone} said`}>
      <${Advice} text=${text} />
    </p>
  `);

/** A malformed value is named by its path in the request, such as `sampler.draws`. */
const withField = (detail) =>
  detail.replace(/^'(.*?)'/, (whole, path) => {
    const option = path.split(/[.[]/).find((step) => NAMES.includes(step));
    return option ? `\`${option}\`` : whole;
  });

/** Its children are the ways out, as buttons. */
export function Refusal({ error: { code, detail, message, hint, place }, children }) {
  const part = (start, end) => [...place.text].slice(start, end).join(""); // the service counts code points
  return html`
    <div class="problem" role="alert">
      <p>
        <${Advice} text=${code === "invalid_field" ? withField(detail) : (detail ?? message)} />
      </p>
      ${place && html`
        <pre>
          ${part(0, place.start)}
          <mark>${part(place.start, place.end) || " "}</mark>
          ${part(place.end)}
        </pre>
      `}
      ${hint && html`
        <p>
          <${Advice} text=${hint} />
        </p>
      `}
      ${children && html`<div class="actions">${children}</div>`}
    </div>
  `;
}
