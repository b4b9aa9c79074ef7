// Asking the service, and showing its answer, its progress or its refusal.

import { path } from "./address.js";
import { Problem, ask, post, sleep } from "./api.js";
import { progressText } from "./format.js";
import { Refusal } from "./messages.js";
import { html, useEffect, useRef, useState } from "./view.js";

const TYPING_PAUSE_MS = 250;
const LOOK_AGAIN_MS = 3000;
const LONGEST_LOOK_MS = 10_000; // an answer that is slow to come is asked for less often
const PAGE_SIZE = 50;
const LARGEST_PAGE = 500;

/**
 * What `work` gives, anew whenever `subject` changes. With `live`, it also follows the service. `live` may
 * be a function of the last answer, which says whether to ask again at once.
 */
export function useAnswer(work, subject, live = false) {
  const [state, setState] = useState({});
  const [attempt, setAttempt] = useState(0);
  const begun = useRef(false);
  const key = JSON.stringify([subject, attempt]);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const onJob = (job) => signal.aborted || setState((last) => ({ ...last, job }));
    const follow = async (typing) => {
      if (typing) await sleep(TYPING_PAUSE_MS);
      while (!signal.aborted) {
        const start = performance.now();
        const outcome = await outcomeOf(() => work({ signal, onJob }));
        if (signal.aborted) return;
        setState({ key, ...outcome });
        if (!live) return;
        if (!(typeof live === "function" && outcome.value && live(outcome.value)))
          await nextLook(
            Math.min(LONGEST_LOOK_MS, Math.max(LOOK_AGAIN_MS, 5 * (performance.now() - start))),
          );
      }
    };
    follow(begun.current);
    begun.current = true;
    return () => controller.abort();
  }, [key]);
  return { ...state, busy: state.key !== key, again: () => setAttempt(attempt + 1) };
}

export const useAsked = (route, { live, ...request } = {}) =>
  useAnswer((options) => ask(route, { ...request, ...options }), [route, request], live);

async function outcomeOf(work) {
  try {
    return { value: await work() };
  } catch (error) {
    if (!(error instanceof Problem) && error.name !== "AbortError") reportError(error);
    return { error };
  }
}

/** After a while, or as soon as this tab has changed something. A hidden tab does not ask. */
async function nextLook(pause) {
  const event = (target, type, signal) =>
    new Promise((heard) => target.addEventListener(type, heard, { once: true, signal }));
  await Promise.race([sleep(pause), event(window, "changed", AbortSignal.timeout(Math.ceil(pause)))]);
  while (document.hidden) await event(document, "visibilitychange");
}

/**
 * Its child is a function of the answer. An answer that is out of date stays, faded, until the next comes.
 */
export function Answer({ to: { value, error, busy, job, again }, children }) {
  const mayPass = ["job_cancelled", "rate_limited", "queue_full", "worker_lost"].includes(error?.code);
  return html`
    ${busy && job && html`<${JobProgress} job=${job} />`}
    <div aria-busy=${busy}>
      ${error && html`
        <${Refusal} error=${error}>
          ${mayPass && html`
            <button type="button" onClick=${again}>
              Try again
            </button>
          `}
        <//>
      `}
      ${value != null && children(value)}
    </div>
  `;
}

export const Ask = ({ route, children, ...request }) => html`
  <${Answer} to=${useAsked(route, request)}>${children}<//>
`;

export function JobProgress({ job: { id, progress }, stop = path`jobs/${id}/cancel` }) {
  return html`
    <div class="actions">
      <progress value=${progress.fraction} aria-label="Progress" />
      <span class="hint">${progressText(progress)}</span>
      ${stop && html`
        <${Action} look="quiet" work=${() => post(stop)}>
          Stop
        <//>
      `}
    </div>
  `;
}

/** `run` does its work unless some is under way, and `refusal` shows why the last failed. */
export function useWork() {
  const [state, setState] = useState({});
  const running = useRef(false);
  const run = async (work) => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    setState(await outcomeOf(work));
    running.current = false;
  };
  const refusal = state.error && html`<${Refusal} error=${state.error} />`;
  return {
    run,
    refusal,
    busy: state.busy,
    error: state.error,
    forget: () => state.error && setState({}),
  };
}

/**
 * `sure` is a question to confirm first. The button is never `disabled`, which would drop the keyboard's
 * focus.
 */
export function Action({ work, look, sure, children }) {
  const { run, busy, refusal } = useWork();
  const onClick = () => (!sure || confirm(sure)) && run(work);
  return html`
    <button type="button" class=${look} aria-disabled=${busy} onClick=${onClick}>
      ${children}
    </button>
    ${refusal}
  `;
}

/** A list that the service gives page by page. Its child is a function of all items so far. */
export function Paged({ route, query, children }) {
  const [wanted, setWanted] = useState(PAGE_SIZE);
  const answer = useAnswer(
    (options) => listOf(route, wanted, { ...options, query }),
    [route, query, wanted],
    true,
  );
  return html`
    <${Answer} to=${answer}>
      ${({ items, next }) => html`
        ${children(items)}
        ${next && html`
          <button type="button" onClick=${() => setWanted(2 * wanted)}>
            Show older
          </button>
        `}
      `}
    <//>
  `;
}

export async function listOf(route, wanted = Infinity, { query, ...options } = {}) {
  const list = { items: [] };
  do {
    const limit = Math.min(LARGEST_PAGE, wanted - list.items.length);
    const { items, next } = await ask(route, {
      ...options,
      query: { ...query, limit, cursor: list.next },
    });
    Object.assign(list, { items: [...list.items, ...items], next });
  } while (list.next && list.items.length < wanted);
  return list;
}
