// The form for a model, with a dry run after every change.

import { address, differs, go, kept, path } from "../lib/address.js";
import { Answer, Ask, useAnswer, useWork } from "../lib/answers.js";
import { ask, post } from "../lib/api.js";
import { Form, More, Options, Text } from "../lib/fields.js";
import { isEmpty, withoutEmpty } from "../lib/typed.js";
import { html, useEffect, useRef } from "../lib/view.js";
import { SAMPLER, draftOf, modelOf, samplerOf } from "./draft.js";
import { Preparation, Priors, Response, Structure } from "./fields.js";
import { Preview } from "./preview.js";

const USUAL_SAMPLER = { chains: 4, draws: 1000, thin: 1 };

/** The address may name a fit to start `from`. */
export function ModelEditor({ dataset }) {
  const from = address.query.get("from");
  const editor = (earlier) => html`<${Editor} key=${earlier?.id} dataset=${dataset} earlier=${earlier} />`;
  return from ? html`<${Ask} route=${path`fits/${from}`}>${editor}<//>` : editor();
}

function Editor({ dataset, earlier }) {
  const start = draftOf(earlier?.model);
  const draft = kept("model", start);
  const inherited = Object.entries(earlier?.sampler ?? {}).filter(
    ([name, value]) => name !== "seed" && value !== USUAL_SAMPLER[name],
  );
  const sampler = kept("sampler", withoutEmpty(Object.fromEntries(inherited)));
  const name = kept("name", "");
  const request = async (options) => ({
    dataset: dataset.id,
    version: dataset.version,
    model: await modelOf(draft.value, options),
  });
  // While a dry run has not answered, the service drops it as soon as the formula changes.
  const dryRun = async (options) =>
    draft.value.text.trim()
      ? ask("dry-runs", { ...options, wait: 60, body: await request(options) })
      : null;
  const preview = useAnswer(dryRun, [draft.value, dataset.version]);
  const { run, busy, refusal, forget, error } = useWork();
  const submit = () =>
    run(async () => {
      const settings = { engine: sampler.value.engine, ...samplerOf(sampler.value) };
      const body = { ...(await request()), sampler: settings, name: name.value.trim() || null };
      go(path`#/fits/${(await post("fits", body)).id}`);
    });
  const onKeyDown = ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && submit();

  const element = useRef();
  const setPrior = ({ class: kind, coef, group, dpar, resp, nlpar }) => {
    draft
      .at("priors")
      .set([...draft.value.priors, withoutEmpty({ class: kind, coef, group, dpar, resp, nlpar })]);
    [...element.current.querySelectorAll("[data-prior]")].at(-1).focus();
  };
  useEffect(() => element.current.querySelector("[data-formula]").focus({ preventScroll: true }), []);
  const blank = draftOf();
  const uses = (names) => names.split(" ").some((each) => differs(draft.value[each], blank[each]));

  return html`
    <div ref=${element}>
      <${Form} submit=${submit} onKeyDown=${onKeyDown} onInput=${forget}>
        <${Response} of=${draft}>
          <p class="hint">
            As in brms. A further formula, such as sigma ~ x, starts a new line. Ctrl+Enter fits.
          </p>
        <//>
        <${Priors} of=${draft.at("priors")} inForce=${preview.value?.priors} />
        <${More}
          label="Rows, new columns, factors and contrasts"
          open=${uses("filter imputations derived factors contrasts")}
        >
          <${Preparation} of=${draft} columns=${dataset.columns} />
        <//>
        <${More}
          label="More responses, matrices and other options"
          open=${uses("nonlinear center cmc mecor units prior_only responses rescor data2 knots")}
        >
          <${Structure} of=${draft} units=${start.units} />
        <//>
        <${More} label="Sampling" open=${!isEmpty(sampler.value) || earlier?.converged === false}>
          <div class="fields">
            <${Options} names=${SAMPLER.join(" ")} of=${sampler} />
          </div>
        <//>
        <div class="fields">
          <${Text} prose label="Name of the fit" of=${name} maxlength="200" placeholder="its formula" />
          <button class="primary" aria-disabled=${busy}>
            Fit
          </button>
        </div>
      <//>
      ${error?.detail !== preview.error?.detail && refusal}
      <${Answer} to=${preview}>${(found) => html`<${Preview} of=${found} setPrior=${setPrior} />`}<//>
    </div>
  `;
}
