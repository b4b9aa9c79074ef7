// The public API, as the pages use it. Paths are relative, so that a proxy may serve it under a prefix.

const STORED_KEY = "bayesd-key";

export const key = {
  get: () => sessionStorage.getItem(STORED_KEY),
  set: (value) => sessionStorage.setItem(STORED_KEY, value),
  forget: () => sessionStorage.removeItem(STORED_KEY),
};

/** An error for the user to read: the service's own, or one of the same shape. */
export class Problem extends Error {
  constructor({ detail, hint, place }) {
    super(detail);
    Object.assign(this, { hint, place });
  }
}

let page = new AbortController();

/** Ends the requests of the page that is being left. */
export function leavePage() {
  page.abort();
  page = new AbortController();
}

/** A template tag that keeps each value inside its part of a path. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export const get = (route, options) => send("GET", route, options).then(json);
export const post = (route, body = {}, options = {}) => send("POST", route, { body, ...options }).then(json);
export const remove = (route, options) => send("DELETE", route, options);

/** A question, by POST if it has a body. */
export const ask = (route, body, options) => (body ? post(route, body, options) : get(route, options));

export async function file(route, { body, ...options } = {}) {
  return (await send(body ? "POST" : "GET", route, { body, ...options })).blob();
}

/** The data of each server-sent event. EventSource could not send the key. */
export async function* events(route) {
  const reader = (await send("GET", route)).body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (pending + chunk.value).split("\n");
    pending = lines.pop();
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
  }
}

const json = (response) => response.json();

/** Waits for a request that became a job. */
async function send(method, route, options = {}) {
  const signal = AbortSignal.any([page.signal, options.signal ?? page.signal]);
  let response = await sendOnce(method, route, { ...options, signal });
  while (response.status === 202 && response.headers.get("Location").startsWith("/v1/jobs/")) {
    response = await sendOnce("GET", response.headers.get("Location").replace("/v1/", ""), { wait: 60, signal });
  }
  return response;
}

async function sendOnce(method, route, { body, query = {}, wait, signal }) {
  const headers = { Authorization: `Bearer ${key.get()}` };
  if (wait) headers.Prefer = `wait=${wait}`;
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const given = Object.entries(query).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const search = new URLSearchParams(given.filter(([, value]) => value != null && value !== ""));
  const response = await fetch(`v1/${route}?${search}`, { method, headers, body, signal }).catch(() => {
    signal.throwIfAborted();
    throw new Problem({ detail: "The service does not answer.", hint: "Is bayesd still running?" });
  });
  if (response.ok) return response;
  const unexplained = { detail: `The service answered ${response.status} ${response.statusText}.` };
  const problem = new Problem(await response.json().catch(() => unexplained));
  if (response.status === 401) dispatchEvent(new CustomEvent("unauthorized", { detail: problem }));
  throw problem;
}
