// The project's power analyses, and the results of one as they firm up.

import { DatasetLink } from "../data/references.js";
import { path } from "../lib/address.js";
import { Ask, JobProgress, useAsked } from "../lib/answers.js";
import { session } from "../lib/api.js";
import { Figure } from "../lib/figure.js";
import { NONE, count, counted, fitName, fixed, held, joined, percent, when } from "../lib/format.js";
import { Notes, Refusal } from "../lib/messages.js";
import { Delete, Fact, Heading, List, isUnderWay, statusOf } from "../lib/page.js";
import { NUMBER, Table, below } from "../lib/table.js";
import { html } from "../lib/view.js";
import { Definition, Lines } from "../model/definition.js";

const titleOf = ({ name, request }) =>
  name ?? `Power for ${request.hypotheses.map((each) => each.hypothesis ?? each).join(", ")}`;
const proportion = (value) => (value == null ? NONE : `${fixed(100 * value, 1)}%`);
const decided = ({ hypothesis, decision }) => [
  html`<span class="code">${hypothesis}</span>`,
  below(decision !== "star" && decision),
];

const LIST_COLUMNS = [
  [
    "Analysis",
    (each) => [
      html`<a href=${path`#/power/${each.id}`}>${titleOf(each)}</a>`,
      below(each.request.model?.formula),
    ],
    "name",
  ],
  ["Status", statusOf],
  ["Started", (each) => when(each.created_at), NUMBER],
];

const RESULT_COLUMNS = [
  ["Hypothesis", decided, "name"],
  ["Size", (row) => [held(row.size), below(counted(row.rows, "row"))]],
  ["Power", (row) => proportion(row.power), NUMBER],
  [
    "Its 95% interval",
    (row) => `[${proportion(row.power_lower)}, ${proportion(row.power_upper)}]`,
    NUMBER,
  ],
  ["Wrong sign", (row) => proportion(row.sign_error), NUMBER],
  ["Exaggeration", (row) => fixed(row.exaggeration, 2), NUMBER],
  [
    "Coverage",
    (row) => [proportion(row.coverage), below(`of ${percent(row.probability)} intervals`)],
    NUMBER,
  ],
  ["Not converged", (row) => proportion(row.not_converged), NUMBER],
  ["Simulations", (row) => count(row.simulations), NUMBER],
];

export const PowerListPage = () => html`
  <${Heading} title="Power">${session.canWrite && html`<a href="#/plan">Plan a study</a>`}<//>
  <p class="hint">
    A power analysis simulates a study many times, and counts how often it succeeds.${" "}
    ${session.canWrite && html`
      To start from a pilot, open <a href="#/fits">its fit</a> and choose “Plan a study”.
    `}
  </p>
  <${List} route="power-analyses" columns=${LIST_COLUMNS} />
`;

export function PowerPage({ id }) {
  const route = path`power-analyses/${id}`;
  return html`
    <${Ask} route=${route} live=${isUnderWay}>
      ${(analysis) => html`<${Analysis} route=${route} analysis=${analysis} />`}
    <//>
  `;
}

function factorsOf({ within, counterbalanced, between }) {
  const varying = (factors, how) =>
    Object.entries(factors).map(([name, levels]) => `${name} (${levels.join(", ")}) ${how}`);
  return [
    ...varying(within, "within"),
    ...varying(counterbalanced, "counterbalanced"),
    ...Object.entries(between).flatMap(([group, factors]) => varying(factors, `between ${group}`)),
  ];
}

function leastSize({ hypothesis, decision, size, held: others, interpolated }, wanted) {
  const what = joined([hypothesis, decision !== "star" && decision, held(others)]);
  const between = interpolated ? `, and by interpolation at about ${count(interpolated)}` : "";
  return size
    ? `${what}: the power reaches ${percent(wanted)} at ${held(size)}${between}.`
    : `${what}: no size that was tried reaches ${percent(wanted)}.`;
}

function FitLink({ id }) {
  const { value, error } = useAsked(path`fits/${id}`);
  if (error?.code === "not_found") return "a deleted fit";
  return html`<a href=${path`#/fits/${id}`}>${value ? fitName(value) : "a fit"}</a>`;
}

function Analysis({ route, analysis }) {
  const { request, results, least_sizes, warnings, status, error } = analysis;
  const truth = held(request.truth);
  const design =
    request.design &&
    joined([
      held(request.design.groups),
      ...factorsOf(request.design),
      request.design.repeats > 1 && counted(request.design.repeats, "repeat"),
    ]);
  return html`
    <${Heading} title=${titleOf(analysis)}>
      <${Delete} route=${route} sure="Delete this power analysis?" />
    <//>
    <${Definition} of=${{ name: titleOf(analysis), model: request.model }}>
      <${Fact} term="Design">${design}<//>
      <${Fact} term="Rows of">
        ${request.dataset && html`<${DatasetLink} dataset=${request.dataset} version=${request.version} />`}
      <//>
      <${Fact} term="True values">${truth && html`<${Lines} lines=${[truth]} />`}<//>
      <${Fact} term=${`Drawn from the ${request.source} of`}>
        ${request.fit && html`<${FitLink} id=${request.fit} />`}
      <//>
    <//>
    ${isUnderWay(analysis) && html`
      <${JobProgress} job=${analysis} stop=${session.canWrite && `${route}/cancel`} />
    `}
    ${status === "cancelled" && html`
      <p class="note">It was stopped. These are the results of the simulations that were done.</p>
    `}
    ${error && html`<${Refusal} error=${error} />`}
    <${Notes} tone="warning" texts=${warnings} />
    ${least_sizes.map((each) => html`
      <p class=${each.size ? "verdict" : "note"}>${leastSize(each, request.wanted_power)}</p>
    `)}
    ${results.length > 0 && html`
      <${Table} columns=${RESULT_COLUMNS} rows=${results} />
      <p class="hint">
        Of the successes, “wrong sign” is the share on the wrong side of zero, and “exaggeration” how
        many times too large their estimates are.
      </p>
      <${Figure}
        title="Power"
        subject=${titleOf(analysis)}
        edition=${results.map((row) => row.simulations)}
        route=${`${route}/plot`}
      />
    `}
  `;
}
