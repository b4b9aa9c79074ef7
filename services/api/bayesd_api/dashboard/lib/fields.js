// The controls of forms. Each takes the slot that it edits as `of`.

import { OPTIONS } from "./options.js";
import { html, redraw, slot, useId, useRef, useState } from "./view.js";

/** A slot that lasts as long as its component. It draws at once, so that no handler sees an older value. */
export function useSlot(initial) {
  const held = useRef(initial);
  return slot(held.current, (value) => {
    held.current = value;
    redraw();
  });
}

function Field({ label, wide, children }) {
  const id = useId();
  return html`
    <div class=${wide ? "field wide" : "field"}>
      <label for=${id}>${label}</label>
      ${children(id)}
    </div>
  `;
}

/** `suggestions` are offered, and anything else may be typed. */
export function Text({ label, of, lines, wide, prose, suggestions, ...rest }) {
  const typing = prose
    ? {}
    : { class: "code", spellcheck: false, autocomplete: "off", autocapitalize: "off" };
  return html`
    <${Field} label=${label} wide=${wide}>
      ${(id) => html`
        <${lines ? "textarea" : "input"}
          id=${id}
          value=${of.value ?? ""}
          onInput=${({ target }) => of.set(target.value)}
          list=${suggestions && `${id}-list`}
          rows=${lines && 1}
          ...${typing}
          ...${rest}
        />
        ${suggestions && html`
          <datalist id=${`${id}-list`}>
            ${suggestions.map((each) => html`
              <option value=${each} />
            `)}
          </datalist>
        `}
      `}
    <//>
  `;
}

/**
 * `choices` are labels by value, or a list of values and of `[value, label]`. The present value is always
 * one.
 */
export function Select({ label, of, choices, wide }) {
  const listed = Array.isArray(choices) ? choices : Object.entries(choices);
  const pairs = listed.map((each) => (Array.isArray(each) ? each : [each, each]).map(String));
  const value = String(of.value ?? "");
  if (!pairs.some(([each]) => each === value)) pairs.unshift([value, value]);
  return html`
    <${Field} label=${label} wide=${wide}>
      ${(id) => html`
        <select id=${id} value=${value} onChange=${({ target }) => of.set(target.value)}>
          ${pairs.map(([each, text]) => html`
            <option value=${each}>${text}</option>
          `)}
        </select>
      `}
    <//>
  `;
}

export const Check = ({ label, of, ...rest }) => html`
  <label class="check">
    <input
      type="checkbox"
      checked=${Boolean(of.value)}
      onChange=${({ target }) => of.set(target.checked)}
      ...${rest}
    />
    ${label}
  </label>
`;

/** The slot that says whether `item` is in the list of another. */
export const among = (list, item) =>
  slot(list.value.includes(item), (is) =>
    list.set(is ? [...list.value, item] : list.value.filter((each) => each !== item)),
  );

export const Checks = ({ label, of, choices }) =>
  choices.length > 0 && html`
    <fieldset>
      <legend>${label}</legend>
      ${choices.map((each) => html`
        <${Check} label=${String(each)} of=${among(of, each)} />
      `)}
    </fieldset>
  `;

/** The fields of some of the API's options, named with spaces between. `of` holds them by name. */
export const Options = ({ names, of }) =>
  names.split(" ").map((name) => {
    const { check, ...option } = OPTIONS[name];
    return html`<${check ? Check : option.choices ? Select : Text} ...${option} of=${of.at(name)} />`;
  });

/** A list to add to and remove from. Its child gives the fields of one item's slot. */
export function Items({ of, noun, blank, numbered, children }) {
  const remove = (at) => of.set(of.value.toSpliced(at, 1));
  return html`
    ${of.value.map((_, at) => html`
      <div class="item" role="group" aria-label=${`${noun} ${at + 1}`}>
        ${numbered && html`<span class="hint">${at + 1}</span>`}
        <div class="fields">${children(of.at(at))}</div>
        <button type="button" class="quiet" onClick=${() => remove(at)}>
          Remove
        </button>
      </div>
    `)}
    <button type="button" class="quiet add" onClick=${() => of.set([...of.value, blank])}>
      Add a ${noun}
    </button>
  `;
}

export function Form({ submit, children, ...rest }) {
  const onSubmit = (event) => {
    event.preventDefault();
    submit?.();
  };
  return html`
    <form onSubmit=${onSubmit} ...${rest}>
      ${children}
    </form>
  `;
}

/** A form for long work, which changes `of` only once it is submitted. */
export function OnRequest({ of, label, children }) {
  const form = useSlot(of.value);
  return html`
    <${Form} class="fields" submit=${() => of.set(form.value)}>
      ${children(form)}
      <button>${label}</button>
    <//>
  `;
}

/** It starts open if `open`, and is the user's from then on. */
export function More({ label, open = false, children }) {
  const [initially] = useState(Boolean(open));
  return html`
    <details open=${initially}>
      <summary>${label}</summary>
      ${children}
    </details>
  `;
}
