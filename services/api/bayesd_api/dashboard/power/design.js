// A study's design, as numbers of subjects and items and the factors within or between them.

import { Items, Select, Text } from "../lib/fields.js";
import { byName, lines, number } from "../lib/typed.js";
import { html } from "../lib/view.js";

const BETWEEN = "between ";

export const USUAL_DESIGN = { groups: [{ name: "subject", count: "40" }], factors: [], repeats: "" };

export function Design({ of }) {
  const between = of.value.groups.filter(({ name }) => name).map(({ name }) => BETWEEN + name);
  return html`
    <${Items} of=${of.at("groups")} noun="group" blank=${{}}>
      ${(row) => html`
        <${Text} required label="Group" of=${row.at("name")} placeholder="item" />
        <${Text} required label="How many" of=${row.at("count")} inputmode="numeric" />
      `}
    <//>
    <${Items} of=${of.at("factors")} noun="factor" blank=${{ varies: "within" }}>
      ${(row) => html`
        <${Text} required label="Factor" of=${row.at("name")} placeholder="condition" />
        <${Text} required lines label="Its levels" of=${row.at("levels")} placeholder="one a line" />
        <${Select}
          label="Varies"
          of=${row.at("varies")}
          choices=${[["within", "within all groups"], ...between, "counterbalanced"]}
        />
      `}
    <//>
    <div class="fields">
      <${Text} label="Repeats of each row" of=${of.at("repeats")} placeholder="1" />
    </div>
  `;
}

export function designOf({ groups, factors, repeats }) {
  const levelsOf = ({ levels }) => {
    const values = lines(levels).map(number);
    return values.every((value) => typeof value === "number") ? values : lines(levels);
  };
  const varying = (how) =>
    byName(factors.filter(({ varies }) => varies === how).map((row) => [row.name.trim(), levelsOf(row)]));
  const between = new Set(factors.map(({ varies }) => varies).filter((how) => how.startsWith(BETWEEN)));
  return {
    groups: byName(groups.map(({ name, count }) => [name.trim(), number(count)])),
    within: varying("within"),
    counterbalanced: varying("counterbalanced"),
    between: Object.fromEntries(
      [...between].map((how) => [how.slice(BETWEEN.length).trim(), varying(how)]),
    ),
    repeats: number(repeats),
  };
}
