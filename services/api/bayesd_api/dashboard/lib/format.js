// Numbers, dates and names as the pages write them.

export const NONE = "–";
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

// Four digits may be a year, so only longer numbers are grouped.
const written = (value, digits) =>
  value
    .toLocaleString("en", { useGrouping: "min2", signDisplay: "negative", ...digits })
    .replace("-", "−");

export const count = (value) => (value == null ? NONE : Math.round(value).toLocaleString("en"));
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (probability) => `${short(100 * probability)}%`;
export const joined = (parts) => parts.filter(Boolean).join(" · ");
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Four significant digits, or all of a whole part that has more. */
export function short(value) {
  if (value == null) return NONE;
  if (value && Math.abs(Math.log10(Math.abs(value)) - 3) > 9) return signedPower(value);
  return written(value, {
    maximumSignificantDigits: 4,
    maximumFractionDigits: 0,
    roundingPriority: "morePrecision",
  });
}

export function fixed(value, decimals) {
  if (value == null) return NONE;
  if (Math.abs(value) >= 1e12 || (value && decimals > 8)) return signedPower(value);
  const digits = Math.min(decimals, 8);
  return written(value, { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Odds or a Bayes factor. One that is too extreme for a number comes as its natural logarithm alone. */
export function ratio(value, logarithm = value == null ? null : Math.log(value)) {
  if (logarithm == null) return NONE;
  if (value === 0 && !Number.isFinite(logarithm)) return "0";
  const exponent = logarithm / Math.LN10;
  return exponent >= -3 && exponent < 4
    ? written(value, { maximumSignificantDigits: 3 })
    : power(exponent, 1);
}

const signedPower = (value) => (value < 0 ? "−" : "") + power(Math.log10(Math.abs(value)), 2);

function power(exponent, decimals) {
  const [mantissa, carry] = (10 ** (exponent - Math.floor(exponent))).toExponential(decimals).split("e");
  const digits = String(Math.floor(exponent) + Number(carry));
  return `${mantissa} × 10${digits.replace(/./g, (each) => SUPERSCRIPTS[each] ?? "⁻")}`;
}

/** Draws cannot show a share to be exactly none or all. */
export function share(value) {
  if (value == null) return NONE;
  return value > 0.999 ? ">99.9%" : value < 0.001 ? "<0.1%" : `${fixed(100 * value, 1)}%`;
}

/** A cell of the data, or a value that a prediction holds. */
export const cell = (value) => (typeof value === "number" ? short(value) : String(value ?? NONE));

export const held = (values) =>
  Object.entries(values ?? {})
    .map(([name, value]) => `${name} = ${cell(value)}`)
    .join(", ");

export function progressText({ stage, reason, seconds_left: left }) {
  const doing =
    stage === "compiling" ? `${reason ?? ""} Compiling the Stan program, which is done once` : stage;
  const time = left < 100 ? `${count(left)} s` : `${count(left / 60)} min`;
  return capitalised(doing.trim()) + (left >= 2 ? `, about ${time} left` : "");
}

export const fitName = ({ name, model, program }) =>
  name ?? model?.formula.replace(/\s*\n\s*/g, " ↵ ") ?? `Stan program ${program.sha256.slice(0, 8)}`;

const inFileName = (text) => (text.match(/[\p{L}\p{N}_]+/gu) ?? []).join("-").slice(0, 80);
export const fileName = (parts, extension) => `${parts.map(inFileName).join("_")}.${extension}`;
