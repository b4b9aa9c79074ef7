// The form for a model, with a dry run after every change.

import { Problem, path, post } from "./api.js";
import {
  action,
  breakable,
  check,
  code,
  field,
  form,
  go,
  h,
  linesOf,
  notes,
  select,
  show,
  table,
} from "./dom.js";
import { count, counted } from "./format.js";

const TYPING_PAUSE_MS = 200;
const MOST_PRIORS_SHOWN = 200;
const CODINGS = [["", "as in R"], "treatment", "sum", "helmert", "successive", "polynomial"];
const PRIOR_FIELDS = ["prior", "class", "coef", "group", "dpar"];

/** `earlier` is a fit whose model is the starting point. */
export function modelEditor(dataset, families, earlier) {
  const { formula = "", formulas = [], family = "gaussian", priors = [], ...others } = earlier?.model ?? {};
  const { link, filter, prior_only, ...rest } = others;
  const coding = typeof rest.contrasts === "string" ? rest.contrasts : "";
  if (coding) delete rest.contrasts;
  const text = { rows: 2, spellcheck: false, autocapitalize: "off" };
  const controls = {
    formula: h("textarea.code.first", { ...text, placeholder: "y ~ x + (x | subject)" }),
    family: select([...new Set([...families.map((each) => each.name), family])], { value: family }),
    link: code({ value: link ?? "", placeholder: "the family's own" }),
    contrasts: select(CODINGS, { value: coding }),
    filter: code({ value: filter ?? "", placeholder: "rt < 2000 & correct" }),
    rest: h("textarea.code", {
      ...text,
      value: asJson(rest),
      placeholder: '{"factors": {"dose": ["low", "high"]}}',
    }),
    name: h("input", { maxLength: 200 }),
    draws: code({ type: "number", min: 1, placeholder: 1000 }),
    seed: code({ type: "number", min: 0 }),
  };
  controls.formula.value = [formula, ...formulas].map((each) => each.replace(/\s*\n\s*/g, " ")).join("\n");
  const priorOnly = check("Sample from the priors alone", { checked: prior_only });
  const preview = h("div.preview", { ariaLive: "polite" });
  const ownPriors = priorList(priors, () => refreshPreview());

  const request = () => {
    const [formula = "", ...formulas] = formulasOf(controls.formula.value);
    const chosen = ["family", "link", "contrasts", "filter"].map((name) => [
      name,
      controls[name].value.trim(),
    ]);
    const model = {
      ...fromJson(controls.rest.value),
      ...Object.fromEntries(chosen.filter(([, value]) => value)),
      formula,
      formulas,
      priors: ownPriors.read(),
      prior_only: priorOnly.control.checked,
    };
    return { dataset: dataset.id, version: dataset.version, model };
  };
  let previewing;
  const refreshPreview = () => {
    previewing?.abort(); // so that the service stops working on a formula that has changed since
    const { signal } = (previewing = new AbortController());
    const checked = async () => dryRun(await post("dry-runs", request(), { wait: 60, signal }), ownPriors.add);
    show(preview, () => controls.formula.value.trim() && checked());
  };
  const submit = async () => {
    clearTimeout(pause);
    const given = ["draws", "seed"].filter((name) => controls[name].value);
    const sampler = Object.fromEntries(given.map((name) => [name, Number(controls[name].value)]));
    const name = controls.name.value.trim() || null;
    go(path`#/fits/${(await post("fits", { ...request(), sampler, name })).id}`);
  };
  const fit = action("Fit", preview, submit, "primary");

  const editor = form(
    () => fit.click(),
    field("Formula", controls.formula),
    h("p.hint", "As in brms. Put a further formula, such as sigma ~ x, on a new line. Ctrl+Enter fits."),
    h(
      "div.fields",
      field("Family", controls.family),
      field("Link", controls.link),
      field("Contrasts", controls.contrasts),
    ),
    ownPriors.element,
    h(
      "details",
      { open: Boolean(filter || prior_only || controls.rest.value) },
      h("summary", "More options"),
      field("Use only the rows where", controls.filter),
      field("Other fields of the model, as JSON", controls.rest),
      h(
        "div.fields",
        field("Name", controls.name),
        field("Draws per chain", controls.draws),
        field("Seed", controls.seed),
      ),
      priorOnly,
    ),
    h(
      "div.actions",
      fit,
      h("button", { type: "button", onclick: () => ownPriors.add({ class: "b" }) }, "Add a prior"),
    ),
  );
  let pause;
  editor.oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(refreshPreview, TYPING_PAUSE_MS);
  };
  editor.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) fit.click();
  };
  refreshPreview();
  return [editor, preview];
}

/** A line with no `~` of its own, and that sets no parameter, continues the formula above it. */
function formulasOf(text) {
  const formulas = [];
  for (const line of linesOf(text)) {
    if (formulas.length && !/~|^\w+\s*=[^=]/.test(line)) formulas.push(`${formulas.pop()} ${line}`);
    else formulas.push(line);
  }
  return formulas;
}

function asJson(fields) {
  const isSet = (value) => value && (typeof value !== "object" || Object.keys(value).length);
  const set = Object.entries(fields).filter(([, value]) => isSet(value));
  return set.length ? JSON.stringify(Object.fromEntries(set)) : "";
}

function fromJson(text) {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new Problem({ detail: "The other fields of the model are not valid JSON.", hint: error.message });
  }
}

function priorList(initial, changed) {
  const element = h("div");
  const readers = new Map();
  const append = (prior) => {
    const inputs = PRIOR_FIELDS.map((name) => code({ value: prior[name] ?? "" }));
    const onclick = () => {
      readers.delete(row);
      row.remove();
      element.closest("form").elements[0].focus();
      changed();
    };
    const row = h(
      "div.prior",
      { role: "group", ariaLabel: "A prior" },
      inputs.map((input, position) => field(PRIOR_FIELDS[position], input)),
      h("button.quiet", { type: "button", onclick }, "Remove"),
    );
    const entries = () => inputs.map((input, position) => [PRIOR_FIELDS[position], input.value.trim()]);
    readers.set(row, () => ({ ...prior, ...Object.fromEntries(entries()) }));
    element.append(row);
    return Object.assign(inputs[0], { placeholder: "normal(0, 1)" });
  };
  initial.forEach(append);
  return {
    element,
    add: (prior) => append(prior).focus(),
    read: () => [...readers.values()].map((read) => read()).filter(({ prior }) => prior),
  };
}

function dryRun({ rows, responses, priors, contrasts, groups, notes: remarks }, addPrior) {
  const lacking = Object.entries(rows.missing).map(([name, rows]) => `${name}: ${count(rows)}`);
  const facts = [
    `${counted(rows.used, "row")} used`,
    rows.filtered && `${count(rows.filtered)} filtered out`,
    rows.dropped && `${count(rows.dropped)} dropped for missing values (${lacking.join(", ")})`,
    ...responses.map((each) => `${each.family}, ${each.links.mu} link`),
    ...new Set(groups.map((each) => `${each.group}: ${counted(each.levels, "level")}`)),
    ...contrasts.map((each) => `${each.factor}: ${each.coding} coding${referenceOf(each)}`),
  ];
  const change = ({ parameter, class: kind, coef, group, dpar, resp, nlpar }) => {
    const onclick = () => addPrior({ class: kind, coef, group, dpar, resp, nlpar });
    return h("button.quiet", { type: "button", onclick, ariaLabel: `Set the prior of ${parameter}` }, "Set");
  };
  const bounds = ({ lb, ub }) => [lb != null && ` ≥ ${lb}`, ub != null && ` ≤ ${ub}`];
  const columns = [
    ["Parameter", (row) => breakable(row.parameter), "code"],
    ["Prior", (row) => [row.prior, h("span.hint", bounds(row))], "code"],
    ["Source", (row) => (row.source === "user" ? "yours" : ["default ", change(row)])],
  ];
  return [
    h("p.facts", facts.filter(Boolean).join(" · ")),
    notes(remarks.map((each) => each.message)),
    table(null, columns, priors.slice(0, MOST_PRIORS_SHOWN)),
    priors.length > MOST_PRIORS_SHOWN && h("p.hint", `And ${count(priors.length - MOST_PRIORS_SHOWN)} more.`),
  ];
}

const referenceOf = ({ coding, levels }) => (coding === "treatment" ? `, against ${levels[0]}` : "");
