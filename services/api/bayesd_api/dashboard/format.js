// Numbers, dates and names as the pages write them.

export const NUMBER = "number";
const NONE = "–";

export const count = (value) => (value == null ? NONE : Math.round(value).toLocaleString("en"));
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const short = (value) =>
  value.toLocaleString("en", {
    maximumSignificantDigits: 4,
    roundingPriority: "morePrecision",
    maximumFractionDigits: 0,
  });
export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const dataName = (dataset) => dataset.label;
export const modelName = ({ model, program }) =>
  model ? model.formula : `Stan program ${program.sha256.slice(0, 8)}`;
export const fitName = (fit) => fit.name ?? modelName(fit);

export function fixed(value, decimals) {
  if (value == null) return NONE;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const notation = Math.abs(value) < 1e12 ? "standard" : "scientific";
  return value.toLocaleString("en", { ...digits, notation, signDisplay: "negative" }).replace("-", "−");
}

/** Draws cannot show a share to be exactly none or all. */
export function share(value) {
  if (value == null) return NONE;
  return value > 0.999 ? ">99.9%" : value < 0.001 ? "<0.1%" : `${fixed(100 * value, 1)}%`;
}

/** The columns of a summary of draws, with two decimals or as many as show two digits of the error. */
export function estimateColumns(intervalTitle) {
  const decimals = (row) => Math.min(20, Math.max(2, 1 - Math.floor(Math.log10(row.est_error || 1))));
  const cell = (name) => (row) => fixed(row[name], decimals(row));
  return [
    ["Estimate", cell("estimate"), NUMBER],
    ["Error", cell("est_error"), NUMBER],
    [intervalTitle, (row) => `[${cell("lower")(row)}, ${cell("upper")(row)}]`, NUMBER],
  ];
}
