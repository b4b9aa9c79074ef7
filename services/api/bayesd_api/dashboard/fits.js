// The list of fits, and a comparison of some.

import { ask, get, path } from "./api.js";
import { form, go, h, later, link, notes, paged, table } from "./dom.js";
import { NUMBER, counted, dataName, fitName, fixed, modelName, when } from "./format.js";
import { figure } from "./plots.js";

export async function fitsPage() {
  const chosen = new Set();
  const compare = h("button.primary", { disabled: true }, "Compare");
  const choice = (fit) => {
    const onchange = ({ target }) => {
      chosen[target.checked ? "add" : "delete"](fit.id);
      compare.disabled = chosen.size < 2;
    };
    const state = { checked: chosen.has(fit.id), disabled: fit.status !== "succeeded" };
    return h("input", { type: "checkbox", ...state, onchange, ariaLabel: `Compare ${fitName(fit)}` });
  };
  const names = new Map();
  const columns = [
    ["", choice],
    ["Fit", (fit) => [link(path`#/fits/${fit.id}`, fitName(fit)), h("span.hint", particulars(fit))]],
    ["Family", (fit) => fit.model?.family],
    [
      "Data set",
      (fit) => [
        fit.dataset && link(path`#/data/${fit.dataset}`, names.get(fit.dataset)),
        fit.version > 1 && `, version ${fit.version}`,
      ],
    ],
    ["Status", statusOf],
    ["Started", (fit) => when(fit.created_at), NUMBER],
  ];
  const draw = async (fits) => {
    if (!fits.length)
      return h("p", "There are none yet. ", link("#/data", "Choose a data set"), " to fit a model to.");
    const unnamed = new Set(fits.map((fit) => fit.dataset).filter((id) => id && !names.has(id)));
    await Promise.all(
      [...unnamed].map(async (id) => names.set(id, dataName(await get(path`datasets/${id}`)))),
    );
    const actions = h(
      "div.actions",
      compare,
      h("span.hint", "Tick two or more fits of the same rows and response."),
    );
    return [actions, table(null, columns, fits)];
  };
  const open = () => go(`#/compare?${new URLSearchParams([...chosen].map((id) => ["fit", id]))}`);
  return [h("h1", "Fits"), form(open, await paged("fits", draw))];
}

/** What tells apart fits that have the same formula. */
function particulars(fit) {
  const { name, model } = fit;
  if (!model) return name && ` · ${modelName(fit)}`;
  const { formula, formulas, filter, priors, prior_only } = model;
  const facts = [
    name && formula,
    ...formulas,
    filter,
    priors.length && counted(priors.length, "prior"),
    prior_only && "priors alone",
  ];
  return facts.filter(Boolean).map((fact) => ` · ${fact}`);
}

export function statusOf({ status, converged }) {
  if (status === "failed") return h("span.amiss", status);
  return converged === false
    ? h("span.amiss", "not converged")
    : status === "succeeded"
      ? "converged"
      : status;
}

export function comparisonPage({ query }) {
  return [h("h1", "Comparison"), later(() => comparison(query.getAll("fit")))];
}

async function comparison(ids) {
  const body = { fits: ids };
  const fits = new Map(await Promise.all(ids.map(async (id) => [id, await get(path`fits/${id}`)])));
  // The service's messages name fits by id.
  const named = (text) => ids.reduce((so, id) => so.replaceAll(id, () => `“${fitName(fits.get(id))}”`), text);
  const { results, rows, warnings } = await ask("comparisons", body).catch((error) => {
    error.message = named(error.message);
    throw error;
  });
  const columns = [
    [
      "Fit",
      ({ fit }) => [
        link(path`#/fits/${fit}`, fitName(fits.get(fit))),
        h("span.hint", particulars(fits.get(fit))),
      ],
    ],
    ["Family", (row) => row.family],
    ["elpd", (row) => fixed(row.elpd, 1), NUMBER],
    ["Difference", (row) => fixed(row.elpd_diff, 1), NUMBER],
    ["Its error", (row) => fixed(row.se_diff, 1), NUMBER],
    ["Stacking weight", (row) => fixed(row.weight, 2), NUMBER],
  ];
  return [
    h("p.facts", `Leave-one-out cross-validation on ${counted(rows, "row")}, best first.`),
    notes(warnings.map(named), "warning"),
    table(null, columns, results),
    h("p.hint", "A difference of under 4, or within twice its error, is little to choose by."),
    later(() => figure("comparisons/plot", "Comparison", { body })),
  ];
}
