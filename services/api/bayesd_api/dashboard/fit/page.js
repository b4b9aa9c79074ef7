// One fit: what defines it, its chains while it runs, then its verdict and the questions that it answers.

import { DatasetLink } from "../data/references.js";
import { kept, path } from "../lib/address.js";
import { Action, Answer, Ask, useAnswer } from "../lib/answers.js";
import { ask, post, session } from "../lib/api.js";
import { More, Options } from "../lib/fields.js";
import { count, counted, fitName, fixed, joined, progressText } from "../lib/format.js";
import { Advice, Notes, Refusal } from "../lib/messages.js";
import { Delete, Fact, Heading, Tabs, isUnderWay } from "../lib/page.js";
import { withoutEmpty } from "../lib/typed.js";
import { html } from "../lib/view.js";
import { Definition } from "../model/definition.js";
import { PlanFromFit } from "../power/form.js";
import { NewSchedule } from "../schedules/form.js";
import { Averages } from "./averages.js";
import { Checks } from "./checks.js";
import { Classical } from "./classical.js";
import { Estimates } from "./estimates.js";
import { Evidence } from "./evidence.js";
import { Groups } from "./groups.js";
import { Imputed, imputes } from "./imputed.js";
import { Means } from "./means.js";
import { Predictions } from "./predictions.js";
import { hasGroups } from "./question.js";
import { Program, Report } from "./report.js";

export const FitPage = ({ id }) => html`
  <${Ask} route=${path`fits/${id}`} live=${isUnderWay} wait=${1}>
    ${(fit) => html`<${Fit} fit=${fit} />`}
  <//>
`;

const changeLink = ({ id, dataset, version }, text) =>
  session.canWrite &&
  dataset && html`<a href=${path`#/data/${dataset}?version=${version}&from=${id}`}>${text}</a>`;

function Fit({ fit }) {
  const route = path`fits/${fit.id}`;
  return html`
    <${Heading} title=${fitName(fit)}>
      ${changeLink(fit, "Change the model")}
      <${Delete} route=${route} sure="Delete this fit and its draws?" />
    <//>
    ${fit.model ? html`
      <${Definition} of=${fit}>
        <${Fact} term="Data"><${DatasetLink} dataset=${fit.dataset} version=${fit.version} live /><//>
      <//>
    ` : html`
      <${More} label="The Stan program">
        <${Program} fit=${fit} />
      <//>
    `}
    ${isUnderWay(fit) && html`<${Chains} fit=${fit} />`}
    ${fit.status === "succeeded" && html`<${Results} fit=${fit} route=${route} />`}
    ${fit.status === "cancelled" && html`<p class="note">The fit was cancelled.</p>`}
    ${fit.error && html`
      <${Refusal} error=${fit.error}>${changeLink(fit, "Change the model and fit again")}<//>
    `}
  `;
}

function Chains({ fit: { id, progress, notes } }) {
  const bar = ({ chain, iteration, iterations, warming_up }) => {
    const running = warming_up ? "warming up" : "sampling";
    const phase = { 0: "waiting", [iterations]: "done" }[iteration] ?? running;
    return html`
      <div class="chain">
        Chain ${chain}
        <progress max=${iterations} value=${iteration} aria-label=${`Chain ${chain}`} />
        <span class="hint">
          ${count(iteration)} of ${count(iterations)}, ${phase}
        </span>
      </div>
    `;
  };
  return html`
    <${Notes} texts=${notes.map((note) => note.message)} />
    <p role="status">${progressText(progress)}</p>
    ${progress.chains.map(bar)}
    ${session.canWrite && html`
      <div class="actions">
        <${Action} work=${() => post(path`fits/${id}/cancel`)}>Cancel<//>
      </div>
    `}
  `;
}

function tabsOf({ model }, summary) {
  const mayPlan = model && session.canWrite;
  return [
    ["estimates", "Estimates", Estimates],
    model && ["means", "Means and contrasts", Means],
    model && ["averages", "Average effects", Averages],
    model && ["predictions", "Predictions", Predictions],
    model && hasGroups(summary) && ["groups", "Groups", Groups],
    model && imputes(summary) && ["imputed", "Imputed values", Imputed],
    model && ["evidence", "Evidence", Evidence],
    model && ["checks", "Checks", Checks],
    model && ["classical", "Classical fit", Classical],
    ["report", "Report and code", Report],
    mayPlan && !model.imputations && ["power", "Plan a study", PlanFromFit],
    mayPlan && ["schedule", "Schedule", NewSchedule],
  ];
}

/** Each tab gets the `fit`, its `route`, its `summary` and `model`, and `how` draws are to be summarised. */
function Results({ fit, route }) {
  const chosen = kept("how", { center: "", interval: "", probability: "0.95" });
  const how = withoutEmpty({ ...chosen.value, probability: Number(chosen.value.probability) });
  const results = ({ summary, model }) => {
    const tabs = tabsOf(fit, summary);
    return html`
      <${Verdict} fit=${fit} summary=${summary} />
      <${Tabs} tabs=${tabs} fit=${fit} route=${route} summary=${summary} model=${model} how=${how} />
      <footer>
        <${More}
          label="How draws are summarised"
          open=${Object.keys(how).length > 1 || how.probability !== 0.95}
        >
          <div class="fields">
            <${Options} names="center interval probability" of=${chosen} />
          </div>
        <//>
      </footer>
    `;
  };
  const load = async (options) => {
    const asked = [
      ask(`${route}/summary`, { ...options, query: how }),
      fit.model && ask(`${route}/model`, options),
    ];
    const [summary, model] = await Promise.all(asked);
    return { summary, model };
  };
  return html`<${Answer} to=${useAnswer(load, how)}>${results}<//>`;
}

function Verdict({ fit, summary: { diagnostics, warnings, notes, rows, chains, draws } }) {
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
  return html`
    <div class=${ok ? "verdict" : "verdict bad"} role="status">
      <p>
        <strong>${headline}</strong> ${joined(facts)}
      </p>
      ${problems.map(({ message, advice }) => html`
        <p>
          <${Advice} text=${`${message} ${advice}`} />
        </p>
      `)}
      ${!ok && html`<p>${changeLink(fit, "Fit again with other settings")}</p>`}
    </div>
    <${Notes} texts=${[...warnings.slice(problems.length), ...notes.map((note) => note.message)]} />
  `;
}
