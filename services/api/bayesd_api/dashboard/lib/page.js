// What pages have in common: a heading, tabs, and the words for a job's state.

import { address, go, here } from "./address.js";
import { Action } from "./answers.js";
import { remove, session } from "./api.js";
import { html, useEffect } from "./view.js";

/** Its children are the page's actions. */
export function Heading({ title, children }) {
  useEffect(() => void (document.title = `${title} · bayesd`), [title]);
  return html`
    <div class="heading">
      <h1>${title}</h1>
      <div class="actions">${children}</div>
    </div>
  `;
}

/** Deletes what the page shows, and goes to the list that it was in. */
export function Delete({ route, query, sure }) {
  const list = `#/${address.parts[0]}`;
  const work = () => remove(route, query).then(() => go(list));
  return (
    session.canWrite && html`
      <${Action} look="quiet" sure=${sure} work=${work}>
        Delete
      <//>
    `
  );
}

/** `tabs` has `[name, title, component]` or false for each. The open one gets the other properties. */
export function Tabs({ tabs, ...properties }) {
  const offered = tabs.filter(Boolean);
  const [open, , Tab] = offered.find(([name]) => name === address.query.get("tab")) ?? offered[0];
  return html`
    <nav class="tabs" aria-label="Parts of this page">
      ${offered.map(([name, title]) => html`
        <a href=${here({ tab: name })} aria-current=${name === open ? "page" : null}>
          ${title}
        </a>
      `)}
    </nav>
    <${Tab} ...${properties} />
  `;
}

export const isUnderWay = ({ status }) => status === "queued" || status === "running";

export function statusOf({ status, converged }) {
  if (status === "failed" || converged === false) {
    return html`<span class="amiss">${status === "failed" ? status : "not converged"}</span>`;
  }
  return status === "succeeded" ? (converged ? "converged" : "done") : status;
}
