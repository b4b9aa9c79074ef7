// Signs in, and shows the page that the address names.

import { DatasetPage } from "./data/dataset.js";
import { DatasetsPage } from "./data/list.js";
import { Uploads } from "./data/tray.js";
import { uploads } from "./data/uploads.js";
import { ComparisonPage } from "./fit/comparison.js";
import { FitsPage } from "./fit/list.js";
import { FitPage } from "./fit/page.js";
import { address, readAddress } from "./lib/address.js";
import { Ask } from "./lib/answers.js";
import { session, signIn } from "./lib/api.js";
import { Form, Text, useSlot } from "./lib/fields.js";
import { Refusal } from "./lib/messages.js";
import { Heading } from "./lib/page.js";
import { html, render, useErrorBoundary, useLayoutEffect, useRef } from "./lib/view.js";
import { PlanPage } from "./power/form.js";
import { PowerListPage, PowerPage } from "./power/pages.js";
import { SchedulesPage } from "./schedules/list.js";
import { SchedulePage } from "./schedules/page.js";

// For each section: its title in the menu, the page without an id, and the page with one.
const SECTIONS = new Map([
  ["data", ["Data", DatasetsPage, DatasetPage]],
  ["fits", ["Fits", FitsPage, FitPage]],
  ["compare", [null, ComparisonPage]],
  ["schedules", ["Schedules", SchedulesPage, SchedulePage]],
  ["power", ["Power", PowerListPage, PowerPage]],
  ["plan", [null, PlanPage]],
]);

function App() {
  const links = [...SECTIONS].map(
    ([name, [title]]) =>
      title && html`
        <a href=${`#/${name}`} aria-current=${name === address.parts[0] ? "page" : null}>
          ${title}
        </a>
      `,
  );
  const signOut = () => {
    uploads.length = 0;
    signIn(null);
  };
  return html`
    <header>
      <span class="brand">
        <img src="dashboard/icon.svg" alt="" width="22" height="22" />
        bayesd
      </span>
      ${session.key && html`
        <nav aria-label="Sections">${links}</nav>
        <span class="actions apart">
          <a href="docs">API</a>
          <button type="button" class="quiet" onClick=${signOut}>
            Sign out
          </button>
        </span>
      `}
    </header>
    ${session.unreachable && html`
      <p class="away" role="alert">
        The service does not answer. This page will go on when it is back.
      </p>
    `}
    <main>
      ${session.key ? html`
        <${Ask} key=${session.key} route="key">
          ${signedIn}
        <//>
      ` : html`
        <${SignIn} />
      `}
    </main>
  `;
}

function signedIn({ project, can_write }) {
  session.canWrite = can_write;
  return html`
    ${!can_write && html`
      <p class="hint">
        This key can look at the project “${project}” and ask questions, but change nothing.
      </p>
    `}
    <${Uploads} />
    <${Page} key=${address.parts.join("/")} />
  `;
}

function Page() {
  const [section, id] = address.parts;
  const [error] = useErrorBoundary((caught) => reportError(caught));
  const page = useRef();
  useLayoutEffect(() => {
    scrollTo(0, 0);
    page.current?.focus({ preventScroll: true });
  }, []);
  if (error) {
    const hint = "If it came from a link, the link may have been cut short.";
    const afresh = () => {
      history.replaceState(null, "", `#/${address.parts.join("/")}`);
      location.reload();
    };
    return html`
      <${Refusal} error=${{ detail: "This page cannot be shown.", hint }}>
        <button onClick=${afresh}>Open it afresh</button>
      <//>
    `;
  }
  return html`
    <div class="page" tabindex="-1" ref=${page}>
      <${SECTIONS.get(section)?.[id ? 2 : 1] ?? NoPage} id=${id} />
    </div>
  `;
}

const NoPage = () => html`
  <${Heading} title="There is no such page" />
  <a href="#/data">Go to the data sets</a>
`;

/** The key at the end of a link that `bayesd serve` prints. A plus sign there is not a space. */
const keyInLink = (link) =>
  new URLSearchParams(link.match(/#(key=.*)/)?.[1].replaceAll("+", "%2B")).get("key");

function SignIn() {
  const given = useSlot("");
  const submit = () => signIn(keyInLink(given.value.trim()) ?? given.value.trim());
  return html`
    <${Form} class="narrow" submit=${submit}>
      <${Heading} title="Sign in" />
      <p>
        Paste the link that <code>bayesd serve</code> prints, or a key.
      </p>
      <${Text}
        label="API key or link"
        of=${given}
        type="password"
        autocomplete="current-password"
        autofocus
        required
        pattern=${"\\s*[!-~]+\\s*"}
      />
      <div class="actions">
        <button class="primary">Sign in</button>
      </div>
      ${session.refusal && html`<${Refusal} error=${session.refusal} />`}
    <//>
  `;
}

const draw = () => render(html`<${App} />`, document.querySelector("#app"));

function arrive() {
  const key = keyInLink(location.hash);
  if (key) history.replaceState(null, "", "#/data");
  readAddress();
  key ? signIn(key) : draw();
}

addEventListener("redraw", draw);
addEventListener("hashchange", arrive);
// A file that misses the drop zone must not replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
arrive();
