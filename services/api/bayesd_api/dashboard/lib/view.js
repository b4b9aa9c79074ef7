// Preact, with htm's templates in place of JSX. Values in a template are always text, never markup.

import { h } from "preact";
import htm from "../vendor/htm.mjs";

export { createContext, render } from "preact";
export * from "../vendor/hooks.mjs";

export const html = htm.bind(h);

/** For state that outlives a page: the address, the key, the uploads and the connection. */
export const redraw = () => dispatchEvent(new Event("redraw"));

/** A value with the way to change it. `at` gives the same for a part of an object or array. */
export function slot(value, set) {
  const withPart = (key, part) =>
    Array.isArray(value) ? value.with(key, part) : { ...value, [key]: part };
  return { value, set, at: (key) => slot(value?.[key], (part) => set(withPart(key, part))) };
}
