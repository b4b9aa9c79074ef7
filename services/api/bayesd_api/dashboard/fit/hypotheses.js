// Testing hypotheses, which stay in the address.

import { address, kept } from "../lib/address.js";
import { Answer, useAnswer, useWork } from "../lib/answers.js";
import { ask } from "../lib/api.js";
import { Form, Text, useSlot } from "../lib/fields.js";
import { NONE, ratio, share } from "../lib/format.js";
import { Notes } from "../lib/messages.js";
import {
  BOUND_SIGNS,
  NUMBER,
  Results,
  bayesFactor,
  below,
  breakable,
  estimateColumns,
} from "../lib/table.js";
import { html, useRef } from "../lib/view.js";

export const keptHypotheses = () => kept("hypotheses", []);

export function exampleOf({ parameters }) {
  const coefficient = parameters.findLast((row) => row.class === "b")?.name.replace(/^b_/, "");
  return `${coefficient ?? parameters[0].name} > 0`;
}

export function Hypotheses({ route, summary, how: { probability, ...how } }) {
  const [tested, typed] = [keptHypotheses(), useSlot("")];
  // A Bayes factor can take a fit's time, so each hypothesis is asked once.
  const known = useRef(new Map()).current;
  const answerTo = async (text, options) => {
    const body = { hypotheses: [text], alpha: Number((1 - probability).toFixed(6)), ...how };
    const key = JSON.stringify(body);
    if (!known.has(key)) known.set(key, await ask(`${route}/hypotheses`, { ...options, body }));
    return { ...known.get(key), text };
  };
  const answers = useAnswer(
    (options) => Promise.all(tested.value.map((text) => answerTo(text, options))),
    [tested.value, probability, how],
  );
  const { run, busy, refusal } = useWork();
  const submit = () =>
    run(async () => {
      const text = typed.value.trim();
      await answerTo(text);
      if (!route.endsWith(`/${address.parts[1]}`)) return; // the page was left meanwhile
      const latest = keptHypotheses();
      latest.set([...new Set([...latest.value, text])]);
      typed.set("");
    });
  const table = (all) => {
    const rows = all.flatMap(({ results, text }) => results.map((row) => ({ ...row, text })));
    const remove = ({ text }) => html`
      <button
        type="button"
        class="quiet"
        aria-label=${`Remove ${text}`}
        onClick=${() => tested.set(tested.value.filter((each) => each !== text))}
      >
        ×
      </button>
    `;
    const columns = [
      ["Hypothesis", (row) => [breakable(row.hypothesis), " ", remove(row)], "name code"],
      ["Evidence", evidenceOf, NUMBER],
      ...estimateColumns(all[0] ?? {}),
    ];
    const warnings = all
      .flatMap((each) => each.warnings)
      .filter((text) => !summary.warnings.includes(text));
    return (
      rows.length > 0 && html`
        <${Notes} tone="warning" texts=${warnings} />
        <${Results} columns=${columns} rows=${rows} name=${(row) => row.hypothesis} />
        <p class="hint">
          The estimate is of the left side less the right.
          ${rows.some(({ kind }) => kind === "point") &&
            " BF₀₁ is the Bayes factor for equality, against a difference."}
        </p>
      `
    );
  };
  return html`
    <${Form} class="inline" submit=${submit}>
      <${Text}
        required
        label="As in brms, or with | and &, or a range such as -1 < x < 1"
        of=${typed}
        placeholder=${exampleOf(summary)}
      />
      <button aria-disabled=${busy}>Test</button>
    <//>
    ${refusal}
    <div aria-live="polite">
      <${Answer} to=${answers}>${table}<//>
    </div>
  `;
}

function evidenceOf({
  kind,
  post_prob,
  evid_ratio: value,
  evid_ratio_bound: bound,
  evid_ratio_limit: limit,
}) {
  if (kind === "point") return bayesFactor("BF₀₁", { value, bound, limit }, ["equality", "a difference"]);
  if (post_prob == null) return NONE;
  const odds = bound ? `${BOUND_SIGNS[bound]} ${ratio(limit)}` : value && ratio(value);
  return [`P ${share(post_prob).replace(/^\d/, "= $&")}`, below(odds ? `odds ${odds}` : null)];
}
