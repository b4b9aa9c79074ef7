// From what was typed in a form to the values of a request. What makes no sense is refused, never dropped.

import { Problem } from "./api.js";

export const lines = (text = "") =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Undefined if nothing was typed. Text that is no number stays text, which the service refuses by name. */
export function number(typed) {
  const text = String(typed ?? "")
    .trim()
    .replace("−", "-");
  return text ? (Number.isFinite(Number(text)) ? Number(text) : text) : undefined;
}

/** Separated by spaces, semicolons, or commas with a space: a comma between digits may be a decimal mark. */
export const numbers = (text = "") =>
  text
    .split(/,\s+|[\s;]+/)
    .filter(Boolean)
    .map(number);

/** A comma inside brackets or backticks is part of a name. */
export const names = (text = "") =>
  text
    .match(/(?:`[^`]*`|\[[^\]]*\]|\([^)]*\)|[^,])+/g)
    ?.map((each) => each.trim())
    .filter(Boolean) ?? [];

export const truth = (choice) => ({ true: true, false: false })[choice] ?? choice;

export const isEmpty = (value) =>
  value == null || value === "" || (typeof value === "object" && !Object.keys(value).length);

export const withoutEmpty = (fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));

/** An object from pairs, in which no name comes twice. */
export function byName(pairs) {
  const repeated = pairs.find(([name], at) => pairs.findIndex(([other]) => other === name) < at);
  if (repeated) throw new Problem({ detail: `'${repeated[0]}' is given twice.` });
  return Object.fromEntries(pairs);
}

/** Named contrasts, from lines such as `a against b: 1 -1 0`. */
export function weights(text) {
  const named = {};
  for (const [at, line] of lines(text).entries()) {
    const colon = line.lastIndexOf(":");
    const name = line.slice(0, Math.max(0, colon)).trim() || String(at + 1);
    named[Object.hasOwn(named, name) ? `${name} (${at + 1})` : name] = numbers(line.slice(colon + 1));
  }
  return named;
}
