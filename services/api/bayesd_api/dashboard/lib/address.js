// The address holds the page and all that was chosen on it, so that Reload, Back and a link give the same
// view.

import { redraw, slot } from "./view.js";

export const address = { parts: [], query: new URLSearchParams() };

/** A template tag that keeps each value inside its part of a path. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export function readAddress() {
  const [, place, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)/);
  Object.assign(address, { parts: (place || "data").split("/"), query: new URLSearchParams(search) });
}

export function go(hash) {
  location.hash = hash;
}

/** The address of this page with other choices. Those that are null are taken out. */
export function here(changes) {
  const query = new URLSearchParams(address.query);
  for (const [name, value] of Object.entries(changes))
    value == null ? query.delete(name) : query.set(name, value);
  return `#/${address.parts.join("/")}${query.size ? `?${query}` : ""}`;
}

export const differs = (one, other) => JSON.stringify(one) !== JSON.stringify(other);

/** A slot in the address, for text, an array or an object. Only what differs from `usual` is written. */
export function kept(name, usual) {
  const isText = typeof usual === "string";
  const isObject = !isText && !Array.isArray(usual);
  const written = (value) => {
    if (isText) return value;
    const own = isObject && Object.entries(value).filter(([key, part]) => differs(part, usual[key]));
    return JSON.stringify(own ? Object.fromEntries(own) : value);
  };
  const set = (value) => {
    differs(value, usual) ? address.query.set(name, written(value)) : address.query.delete(name);
    redraw();
    history.replaceState(null, "", here({}));
  };
  const text = address.query.get(name);
  if (text == null) return slot(usual, set);
  return slot(isText ? text : isObject ? { ...usual, ...JSON.parse(text) } : JSON.parse(text), set);
}
