// One fit: its chains while it runs, then its verdict, table, plots and hypotheses.

import { ask, events, file, get, path, post, remove } from "./api.js";
import {
  action,
  breakable,
  code,
  field,
  fill,
  form,
  go,
  h,
  link,
  notes,
  problem,
  save,
  show,
  table,
} from "./dom.js";
import { NUMBER, count, counted, dataName, estimateColumns, fitName, fixed, share, short } from "./format.js";
import { plotChooser } from "./plots.js";

const MOST_ROWS = 2500;
const DOWNLOADS = [
  ["Report", "report", "html", "html"],
  ["Report as Markdown", "report", "markdown", "md"],
  ["Draws as CSV", "draws", "csv", "csv"],
];

export const isUnderWay = ({ status }) => status === "queued" || status === "running";

export async function fitPage({ id }) {
  const fit = await get(path`fits/${id}`);
  const subject = await (fit.model ? aboutModel(fit) : aboutProgram(fit));
  const [outcome, body] = [h("div"), h("div")];
  const discard = async () => {
    if (!confirm("Delete this fit and its draws?")) return;
    await remove(path`fits/${id}`);
    go("#/fits");
  };
  const follow = async (state) => {
    if (isUnderWay(state)) state = await watch(state, body);
    if (state.status === "succeeded") return results(fit);
    return state.error ? problem(state.error) : h("p.note", "The fit was cancelled.");
  };
  show(body, () => follow(fit));
  return [
    h(
      "div.heading",
      h("h1", fitName(fit)),
      h(
        "span.links",
        fit.model && link(path`#/data/${fit.dataset}?from=${id}`, "Change the model"),
        action("Delete", outcome, discard, "quiet"),
      ),
    ),
    subject,
    outcome,
    body,
  ];
}

async function aboutModel({ name, model, dataset: id, version }) {
  const dataset = await get(path`datasets/${id}`, { query: { version } });
  const facts = [name && model.formula, ...model.formulas, model.family].filter(Boolean);
  const data = link(path`#/data/${id}`, dataName(dataset));
  return h("p.facts", `${facts.join(" · ")} · `, data, `, version ${version}`);
}

async function aboutProgram({ id }) {
  const program = await file(path`fits/${id}/program`);
  return h("details", h("summary", "The Stan program"), h("pre", await program.text()));
}

/** Shows the chains in `element`, and gives the fit once it has ended. */
async function watch(fit, element) {
  const [stage, chains, outcome] = [h("p", { role: "status" }), h("div"), h("div")];
  const cancel = action("Cancel", outcome, async () => void (await post(path`fits/${fit.id}/cancel`)));
  fill(element, stage, chains, h("div.actions", cancel), outcome).ariaBusy = null;
  while (isUnderWay(fit)) {
    for await (const state of events(path`fits/${fit.id}/events`)) {
      const { stage: doing, seconds_left, chains: each } = state.progress;
      const left = seconds_left >= 2 && `, about ${timeLeft(seconds_left)} left`;
      fill(
        stage,
        doing === "compiling"
          ? `${state.progress.reason ?? ""} Compiling the Stan program, which is done once`.trim()
          : doing[0].toUpperCase() + doing.slice(1),
        left,
      );
      fill(chains, each.map(chainBar));
    }
    fit = await get(path`fits/${fit.id}`, { wait: 5 }); // a stream also ends when the API restarts
  }
  return fit;
}

const timeLeft = (seconds) => (seconds < 100 ? `${count(seconds)} s` : `${count(seconds / 60)} min`);

function chainBar({ chain, iteration, iterations, warming_up }) {
  const phase = !iteration
    ? "waiting"
    : iteration === iterations
      ? "done"
      : warming_up
        ? "warming up"
        : "sampling";
  const bar = h("progress", { max: iterations, value: iteration, ariaLabel: `Chain ${chain}` });
  return h(
    "div.chain",
    `Chain ${chain}`,
    bar,
    h("span.hint", `${count(iteration)} of ${count(iterations)}, ${phase}`),
  );
}

async function results(fit) {
  const [summary, indices] = await Promise.all([
    get(path`fits/${fit.id}/summary`),
    fit.model && ask(path`fits/${fit.id}/indices`, { bayes_factors: false }),
  ]);
  const outcome = h("div");
  const offered = DOWNLOADS.filter(([, route]) => fit.model || route === "draws");
  const downloads = offered.map(([label, route, format, extension]) =>
    action(label, outcome, async () =>
      save(await file(path`fits/${fit.id}/${route}`, { query: { format } }), `${fit.id}.${extension}`),
    ),
  );
  return [
    verdict(summary),
    notes(summary.notes.map((note) => note.message)),
    h(
      "div.split",
      h(
        "section",
        h("h2", "Estimates"),
        parameterTables(summary, indices),
        h("h2", "Hypotheses"),
        hypothesisForm(fit, summary),
      ),
      h(
        "section",
        h("h2", "Plots"),
        plotChooser(fit, summary),
        h("h2", "Download"),
        h("div.actions", downloads),
        outcome,
      ),
    ),
  ];
}

function verdict({ diagnostics, warnings, rows, chains, draws }) {
  const { ok, problems, max_rhat, min_ess_bulk, min_ess_tail, divergences } = diagnostics;
  const facts = [
    rows.used &&
      `${counted(rows.used, "row")}${rows.dropped ? ` (${count(rows.dropped)} more lack a value)` : ""}`,
    `${counted(chains, "chain")} of ${counted(draws, "draw")}`,
    max_rhat && `R-hat up to ${fixed(max_rhat, 3)}`,
    min_ess_bulk && `ESS from ${count(Math.min(min_ess_bulk, min_ess_tail))}`,
    counted(divergences, "divergence"),
  ];
  const headline = ok
    ? "The chains converged."
    : "The chains did not converge. Do not rely on these results.";
  return [
    h(
      `div.verdict.${ok ? "good" : "bad"}`,
      { role: "status" },
      h("p", h("strong", headline), " ", facts.filter(Boolean).join(" · ")),
      problems.map(({ message, advice }) => h("p", `${message} ${advice}`)),
    ),
    notes(warnings.slice(problems.length)),
  ];
}

function parameterTables(summary, indices) {
  const byName = new Map(indices?.results.map((row) => [row.name, row]));
  const columns = [
    ["Parameter", (row) => breakable(row.name), "code"],
    ...estimateColumns("95% interval"),
    indices && ["pd", (row) => byName.has(row.name) && share(byName.get(row.name).pd), NUMBER],
    ["R-hat", (row) => fixed(row.rhat, 2), NUMBER],
    ["ESS", (row) => count(row.ess_bulk), NUMBER],
  ].filter(Boolean);
  const pd = indices ? "pd is the probability of the more likely sign. " : "";
  const rest = summary.parameters.length - MOST_ROWS;
  const more = rest > 0 ? ` The API's summary has ${counted(rest, "more row")}.` : "";
  const legend = `Means and standard deviations. ${pd}ESS is the bulk effective sample size.${more}`;
  return [table(null, columns, summary.parameters.slice(0, MOST_ROWS)), h("p.hint", legend)];
}

function odds(row) {
  const value = row.evid_ratio ?? row.evid_ratio_limit;
  if (value == null) return "–";
  const sign = { lower: "> ", upper: "< " }[row.evid_ratio_bound] ?? "";
  return sign + (value && Math.abs(Math.log10(value)) > 4 ? value.toExponential(1) : short(value));
}

function hypothesisForm(fit, summary) {
  const coefficient = summary.parameters.findLast((row) => row.class === "b")?.name.replace(/^b_/, "");
  const example = coefficient ?? summary.parameters[0].name;
  const text = code({ required: true, placeholder: `${example} > 0` });
  const [outcome, answers] = [h("div"), h("div", { ariaLive: "polite" })];
  const rows = new Map();
  const columns = [
    ["Hypothesis", (row) => row.hypothesis, "code"],
    ["Probability", (row) => share(row.post_prob), NUMBER],
    ["Odds", odds, NUMBER],
    ...estimateColumns("Interval"),
  ];
  const test = async () => {
    const { results } = await ask(path`fits/${fit.id}/hypotheses`, { hypotheses: [text.value] });
    for (const row of results) rows.set(row.hypothesis, row);
    const reasons = [...rows.values()]
      .filter((row) => row.reason)
      .map((row) => `${row.hypothesis}: ${row.reason}`);
    const legend =
      "The estimate is of the left side less the right. Its interval holds 90% for < and >, and else 95%.";
    fill(answers, table(null, columns, [...rows.values()]), notes([legend, ...reasons], "hint"));
    text.select();
  };
  const label = "As in brms, or with | and &, or a range such as -1 < x < 1";
  return [
    h(
      "div.inline",
      form(() => show(outcome, test), field(label, text), h("button", "Test")),
    ),
    outcome,
    answers,
  ];
}
