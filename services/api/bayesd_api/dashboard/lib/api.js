// The public API, as the pages use it. Paths are relative, so that a proxy may serve it under a prefix.

import { redraw } from "./view.js";

const STORED_KEY = "bayesd-key";
const RETRY_MS = 1000;
const PASSING_STATUSES = [502, 503, 504];

export const session = {
  key: sessionStorage.getItem(STORED_KEY),
  canWrite: false,
  refusal: null, // of the last key
  unreachable: false,
};

/** `key` is null to sign out. */
export function signIn(key, refusal = null) {
  key ? sessionStorage.setItem(STORED_KEY, key) : sessionStorage.removeItem(STORED_KEY);
  Object.assign(session, { key, refusal });
  redraw();
}

/** An error for the user to read: the service's own, or one of the same shape. */
export class Problem extends Error {
  constructor({ detail, hint, place, code }) {
    super(detail);
    Object.assign(this, { detail, hint, place, code });
  }
}

/**
 * A question, by POST if it has a `body`. The other options are the `query`, a `signal` that ends it, the
 * seconds to `wait`, and `onJob`, which hears how a long one is getting on.
 */
export const ask = async (route, options) => (await answerTo(route, options)).json();
export const file = async (route, options) => (await answerTo(route, options)).blob();
export const text = async (route, options) => (await answerTo(route, options)).text();

/** Creates or changes something. It is safe to send again, since the service knows a repeat. */
export async function post(route, body = {}, options = {}) {
  const response = await send("POST", route, { once: uniqueText(), ...options, body });
  dispatchEvent(new Event("changed"));
  return response.json();
}

export const remove = (route, query) => send("DELETE", route, { query });

export const uniqueText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

async function answerTo(route, { wait = 2, onJob, ...options } = {}) {
  let response = await send(options.body ? "POST" : "GET", route, { ...options, wait });
  while (response.status === 202 && response.headers.get("Location")?.startsWith("/v1/jobs/")) {
    onJob?.(await response.json());
    const result = response.headers.get("Location").replace("/v1/", "");
    response = await send("GET", result, { wait, signal: options.signal });
  }
  return response;
}

/** Keeps trying while the service is away, unless it would send a whole file again. */
async function send(method, route, options) {
  const { key } = session;
  let response;
  for (;;) {
    response = await fetchOnce(method, route, key, options).catch(() => options.signal?.throwIfAborted());
    const away = !response || PASSING_STATUSES.includes(response.status);
    if (options.body instanceof Blob) break;
    if (away !== session.unreachable) {
      session.unreachable = away;
      redraw();
    }
    if (!away) break;
    await sleep(RETRY_MS);
  }
  if (response?.ok) return response;
  if (!response) {
    const hint = "The service may be down, or the file may have changed since it was chosen.";
    throw new Problem({ detail: "The file could not be sent.", hint });
  }
  const unexplained = { detail: `The service answered ${response.status} ${response.statusText}.` };
  const problem = new Problem(await response.json().catch(() => unexplained));
  if (response.status === 401 && key === session.key) signIn(null, problem);
  throw problem;
}

function fetchOnce(method, route, key, { body, query = {}, wait, once, signal }) {
  const headers = { Authorization: `Bearer ${key}` };
  if (wait != null) headers.Prefer = `wait=${wait}`;
  if (once) headers["Idempotency-Key"] = once;
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const given = Object.entries(query).flatMap(([name, value]) =>
    [value].flat().map((each) => [name, each]),
  );
  const search = new URLSearchParams(given.filter(([, value]) => value != null));
  return fetch(`v1/${route}?${search}`, { method, headers, body, signal });
}
