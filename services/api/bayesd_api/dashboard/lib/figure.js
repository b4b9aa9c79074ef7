// Plots, which are the API's own images, drawn for the room that they have; and saving files.

import { Action, Answer, useAnswer } from "./answers.js";
import { file } from "./api.js";
import { fileName } from "./format.js";
import { html, useLayoutEffect, useRef, useState } from "./view.js";

const WIDTH_STEP = 20; // so that a scroll bar's coming and going does not draw it again
const NARROWEST = 240;
const WIDEST_IN_PAGE = 900;
const ENLARGED = [900, 2000];
const FORMATS = { svg: "SVG", png: "PNG", json: "Vega-Lite" };

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A button that saves the answer to a request under `name`. */
export const Download = ({ route, name, look, children, ...request }) => html`
  <${Action} look=${look} work=${async () => save(await file(route, request), name)}>
    ${children}
  <//>
`;

/** `subject` names what is plotted, for the file. A new `edition` draws the same request again. */
export function Figure({ title, subject, edition, route, body, query }) {
  const [enlarged, enlarge] = useState(false);
  const plot = { title, edition, route, body, query };
  const saved = Object.entries(FORMATS).map(([format, label]) => html`
    <${Download}
      look="quiet"
      route=${route}
      body=${body}
      query=${{ ...query, format }}
      name=${fileName([subject, title], format)}
    >
      ${label}
    <//>
  `);
  return html`
    <figure>
      <${Picture} ...${plot} limits=${[NARROWEST, WIDEST_IN_PAGE]} />
      <figcaption class="actions">
        <button type="button" class="quiet" onClick=${() => enlarge(true)}>
          Enlarge
        </button>
        <span class="apart">Save as</span>
        ${saved}
      </figcaption>
      ${enlarged && html`
        <${Dialog} close=${() => enlarge(false)}>
          <${Picture} ...${plot} limits=${ENLARGED} />
        <//>
      `}
    </figure>
  `;
}

function Dialog({ close, children }) {
  const dialog = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);
  return html`
    <dialog ref=${dialog} onClose=${close} aria-label="Enlarged plot">
      <form method="dialog">
        <button>Close</button>
      </form>
      ${children}
    </dialog>
  `;
}

function Picture({ limits: [least, most], ...plot }) {
  const frame = useRef();
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect: box }]) => box.width && setRoom(box.width));
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  const width = Math.max(least, Math.min(most, room - (room % WIDTH_STEP)));
  return html`
    <div class="picture" ref=${frame}>
      ${room > 0 && html`<${Drawing} ...${plot} width=${width} />`}
    </div>
  `;
}

function Drawing({ title, edition, route, body, query, width }) {
  const request = { body, query: { ...query, width } };
  const draw = async (options) => ({ title, image: await file(route, { ...request, ...options }) });
  return html`
    <${Answer} to=${useAnswer(draw, [route, request, edition])}>
      ${(drawn) => html`<${Image} ...${drawn} />`}
    <//>
  `;
}

function Image({ title, image }) {
  const element = useRef();
  useLayoutEffect(() => {
    const source = (element.current.src = URL.createObjectURL(image));
    return () => URL.revokeObjectURL(source);
  }, [image]);
  return html`<img ref=${element} alt=${`Plot: ${title}`} />`;
}
