// What pages have in common: a heading, facts, a list, tabs, creating and deleting, and a job's state.

import { address, go, here, path } from "./address.js";
import { Action, Paged, useWork } from "./answers.js";
import { post, remove, session } from "./api.js";
import { Form } from "./fields.js";
import { Table } from "./table.js";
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

/** A term of a definition list, unless there is nothing to say. */
export const Fact = ({ term, children }) =>
  children && html`
    <div>
      <dt>${term}</dt>
      <dd>${children}</dd>
    </div>
  `;

/** The table of all that a route lists. */
export const List = ({ route, columns, none = "There are none yet." }) => html`
  <${Paged} route=${route}>
    ${(rows) =>
      rows.length ? html`<${Table} columns=${columns} rows=${rows} />` : html`<p class="hint">${none}</p>`}
  <//>
`;

/** A form that posts what `request` gives, and goes to the page of what that made, in `section`. */
export function Create({ route, request, section, label, children }) {
  const { run, busy, refusal } = useWork();
  const submit = () => run(async () => go(path`#/${section}/${(await post(route, await request())).id}`));
  return html`
    <${Form} class="medium" submit=${submit}>
      ${children}
      <div class="actions">
        ${session.canWrite && html`<button class="primary" aria-disabled=${busy}>${label}</button>`}
      </div>
      ${refusal}
    <//>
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
