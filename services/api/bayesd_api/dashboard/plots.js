// Plots, which are the API's own images, and the choice among those of a fit.

import { file, path } from "./api.js";
import { action, check, code, field, fill, form, h, save, select, show } from "./dom.js";

/** `request` is the body or the query of the plot's route. */
export async function figure(route, name, request) {
  const fetched = (format) => file(route, { ...request, query: { ...request.query, format } });
  const image = await fetched("svg");
  const picture = h("img", { src: URL.createObjectURL(image), alt: `Plot: ${name}` });
  await picture.decode().finally(() => URL.revokeObjectURL(picture.src));
  const outcome = h("div");
  const download = (format, label) =>
    action(label, outcome, async () => save(await fetched(format), `${name}.${format}`), "quiet");
  const formats = [download("svg", "SVG"), download("png", "PNG"), download("json", "Vega-Lite")];
  return h("figure", picture, h("figcaption", "Save as ", formats), outcome);
}

export function plotChooser(fit, summary) {
  const groups = Object.keys(summary.groups);
  const dpars = new Set(summary.parameters.map((row) => row.dpar ?? row.nlpar).filter(Boolean));
  const parameters = field("Parameters, or classes such as sd", code({ placeholder: "the main ones" }));
  const effects = field("Effects, such as x or x:g", code({ placeholder: "all" }));
  const dpar = field("Of", select([["", "the response"], ...dpars]));
  const spaghetti = check("Draws as lines");
  const data = check("Data", { checked: true });
  const surface = check("Two variables as a surface", { checked: true });
  const group = field("Group", select(groups));
  const scope = field(
    "Show",
    select([
      ["ranef", "deviations"],
      ["coef", "coefficients"],
    ]),
  );
  const by = field("Separately by column", code());
  const source = field(
    "Simulate from",
    select([
      ["posterior", "the posterior"],
      ["prior", "the priors"],
    ]),
  );
  dpar.hidden = !dpars.size;

  const value = (label) => label.control.value.trim() || undefined;
  // A comma inside brackets or backticks is part of a name.
  const list = (label) =>
    value(label)
      ?.match(/(?:`[^`]*`|\[[^\]]*\]|[^,])+/g)
      ?.map((each) => each.trim());
  const lines = () => (spaghetti.control.checked ? 50 : 0);
  const ofParameters = (plot) => [[parameters], () => ({ plot, parameters: list(parameters) })];
  const ofCheck = (plot) => [[by, source], () => ({ plot, group: value(by), source: value(source) })];
  const ofEffects = () => ({
    plot: "conditional_effects",
    effects: list(effects),
    dpar: value(dpar),
    data: data.control.checked,
    lines: lines(),
  });
  // Each is a title, the options that apply, and the request that they make.
  const plots = [
    ["Estimates", ...ofParameters("half_eye")],
    ["Intervals", ...ofParameters("intervals")],
    fit.model && ["Conditional effects", [effects, dpar, data, spaghetti], ofEffects],
    summary.parameters.some((row) => fit.model && row.class === "sds") && [
      "Smooths",
      [surface, spaghetti],
      () => ({ plot: "conditional_smooths", surface: surface.control.checked, lines: lines() }),
    ],
    groups.length && [
      "Group effects",
      [group, scope],
      () => ({ plot: "group_effects", group: value(group), scope: value(scope) }),
    ],
    fit.model && ["Predictive check", ...ofCheck("check")],
    fit.model && ["Check of statistics", ...ofCheck("statistics_check")],
    fit.model && ["Calibration (LOO-PIT)", [], () => ({ plot: "loo_pit" })],
    summary.rows_used && ["Pareto k", [], () => ({ plot: "pareto_k" })],
    ["Densities", ...ofParameters("density")],
    ["Pairs", ...ofParameters("pairs")],
    ["Traces", ...ofParameters("trace")],
    ["Ranks", ...ofParameters("rank")],
  ].filter(Boolean);

  const choice = field("Plot", select(plots.map(([title]) => title)));
  if (!summary.converged) choice.control.value = "Traces";
  const [options, canvas] = [h("div.options"), h("div.canvas")];
  const draw = () => {
    const [title, , body] = plots[choice.control.selectedIndex];
    show(canvas, () => figure(path`fits/${fit.id}/plots`, title, { body: body() }));
  };
  const choose = () => fill(options, plots[choice.control.selectedIndex][1]);
  choice.control.onchange = choose;
  // Enter in a field changes it, and so draws.
  const chooser = Object.assign(
    form(() => {}, choice, options),
    { className: "chooser", onchange: draw },
  );
  choose();
  draw();
  return [chooser, canvas];
}
