// A model as its form holds it, to and from the API's.

import { Problem, ask } from "../lib/api.js";
import { byName, isEmpty, lines, number, numbers, truth, weights, withoutEmpty } from "../lib/typed.js";

export const BY_FACTOR = "by factor";
export const OWN_WEIGHTS = "own weights";
export const SAMPLER = ["chains", "draws", "warmup", "thin", "adapt_delta", "max_treedepth", "seed"];

const USUAL = {
  nonlinear: false,
  prior_only: false,
  cmc: true,
  center: true,
  sparse: false,
  decomp: "none",
  mecor: true,
};
const rowsOf = (fields, row) =>
  Object.entries(fields ?? {}).map(([name, value]) => ({ name, ...row(value) }));

/** A model or one of its responses, without the fields that have their defaults. */
export function stated(model) {
  const own = Object.entries(model).filter(([name, value]) => !isEmpty(value) && value !== USUAL[name]);
  const parts = { responses: model.responses?.map(stated), priors: model.priors?.map(withoutEmpty) };
  return { ...Object.fromEntries(own), ...withoutEmpty(parts) };
}

/** `sparse` only turns the centring off, and `decomp` has no effect, so neither has a field. */
export function responseDraft(response = {}) {
  const { formula = "", formulas = [], family = "gaussian", link, links = {}, threshold } = response;
  const { nonlinear, cmc, center, sparse } = { ...USUAL, ...response };
  return {
    text: [formula, ...formulas].join("\n"),
    family,
    link: link ?? "",
    links,
    threshold: threshold ?? "",
    nonlinear,
    cmc,
    center: center && !sparse,
  };
}

export function draftOf(model = {}) {
  const perFactor = typeof model.contrasts === "object" && !isEmpty(model.contrasts);
  return {
    ...responseDraft(model),
    responses: (model.responses ?? []).map(responseDraft),
    rescor: String(model.rescor ?? ""),
    priors: (model.priors ?? []).map(withoutEmpty),
    prior_only: model.prior_only ?? false,
    mecor: model.mecor ?? true,
    units: model.units && !isEmpty(withoutEmpty(model.units)) ? model.units : null,
    contrasts: perFactor ? BY_FACTOR : typeof model.contrasts === "string" ? model.contrasts : "",
    codings: perFactor ? rowsOf(model.contrasts, codingDraft) : [],
    factors: rowsOf(model.factors, (levels) => ({ levels: levels.join("\n") })),
    knots: rowsOf(model.knots, (knots) => ({ knots: knots.join(" ") })),
    filter: model.filter ?? "",
    imputations: model.imputations ?? "",
    derived: rowsOf(model.derived, (definition) => ({ definition })),
    data2: rowsOf(model.data2, (matrix) => matrix),
  };
}

function codingDraft(coding) {
  if (typeof coding === "string") return { coding };
  const named = Array.isArray(coding)
    ? coding[0].map((_, at) => [at + 1, coding.map((row) => row[at])])
    : Object.entries(coding);
  return {
    coding: OWN_WEIGHTS,
    weights: named.map(([name, each]) => `${name}: ${each.join(" ")}`).join("\n"),
  };
}

/** The service says where one formula ends and the next begins. */
async function responseOf({ text, family, link, links, threshold, nonlinear, cmc, center }, options) {
  if (!text.trim()) throw new Problem({ detail: "The formula is empty." });
  const formulas = await ask("formulas", { ...options, body: { text } });
  return {
    ...formulas,
    ...withoutEmpty({ family, link, links: withoutEmpty(links), threshold }),
    nonlinear,
    cmc,
    center,
  };
}

export async function modelOf(draft, options) {
  const [first, ...responses] = await Promise.all(
    [draft, ...draft.responses].map((each) => responseOf(each, options)),
  );
  const filled = (rows) => rows.filter((row) => !isEmpty(withoutEmpty(row)));
  const named = (rows, value) => byName(filled(rows).map((row) => [(row.name ?? "").trim(), value(row)]));
  const coding = (row) => (row.coding === OWN_WEIGHTS ? weights(row.weights) : row.coding);
  const priors = draft.priors.map((each) => ({
    ...each,
    prior: each.prior?.trim() ?? "",
    lb: number(each.lb),
    ub: number(each.ub),
  }));
  return {
    ...first,
    ...withoutEmpty({
      responses,
      rescor: truth(draft.rescor),
      priors: priors.filter(({ prior, lb, ub }) => prior || lb != null || ub != null),
      prior_only: draft.prior_only,
      mecor: draft.mecor,
      units: draft.units,
      contrasts: draft.contrasts === BY_FACTOR ? named(draft.codings, coding) : draft.contrasts,
      factors: named(draft.factors, (row) => lines(row.levels)),
      knots: named(draft.knots, (row) => numbers(row.knots)),
      filter: draft.filter.trim(),
      imputations: draft.imputations,
      derived: named(draft.derived, (row) => row.definition ?? ""),
      data2: named(draft.data2, ({ dataset, version }) => ({ dataset, version: number(version) })),
    }),
  };
}

export const samplerOf = (typed) =>
  withoutEmpty(Object.fromEntries(SAMPLER.map((name) => [name, number(typed[name])])));
