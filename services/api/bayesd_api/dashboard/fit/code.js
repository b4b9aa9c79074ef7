// The request that repeats a fit, as a user would write it in Python, R or a shell. Users' text stays quoted.

import { withoutEmpty } from "../lib/typed.js";
import { stated } from "../model/draft.js";

const PYTHON_WORDS = { true: "True", false: "False", null: "None" };

/** `spelling` gives a language's way with a list, an object, and a value that is neither. */
function literal(value, spelling) {
  const each = (part) => literal(part, spelling);
  if (Array.isArray(value)) return spelling.list(value.map(each));
  if (value && typeof value === "object")
    return spelling.object(
      Object.entries(value).map(([name, part]) => [JSON.stringify(name), each(part)]),
    );
  return spelling.words[JSON.stringify(value)] ?? JSON.stringify(value);
}

const inPython = (value) =>
  literal(value, {
    words: PYTHON_WORDS,
    list: (parts) => `[${parts.join(", ")}]`,
    object: (pairs) => `{${pairs.map((pair) => pair.join(": ")).join(", ")}}`,
  });

const inR = (value) =>
  literal(value, {
    words: { true: "TRUE", false: "FALSE", null: "NULL" },
    list: (parts) => `list(${parts.join(", ")})`,
    object: (pairs) =>
      pairs.length
        ? `list(${pairs.map((pair) => pair.join(" = ")).join(", ")})`
        : "setNames(list(), character())",
  });

const inShell = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const argumentLines = (fields, write, indent) =>
  Object.entries(fields)
    .map(([name, value]) => `${indent}${write(name, value)}`)
    .join(",\n");

/** By language. Each reads the key from BAYESD_API_KEY. */
export function codeFor({ dataset, version, model, sampler, name }, url) {
  const request = withoutEmpty({
    dataset,
    version,
    model: stated(model),
    sampler: withoutEmpty(sampler),
    name,
  });
  const { formula, ...options } = { ...request.model, ...request.sampler, ...withoutEmpty({ name }) };
  return {
    Python: `from bayesd_client import Client

client = Client(${inPython(url)})
fit = client.fit(
    client.get_dataset(${inPython(dataset)}, ${version}),
    ${inPython(formula)},
${argumentLines(options, (key, value) => `${key}=${inPython(value)}`, "    ")},
)
print(fit.summary())`,
    R: `Sys.setenv(BAYESD_URL = ${inR(url)})
fit <- bayesd::bayesd_request(
  "/v1/fits",
${argumentLines(request, (key, value) => `${key} = ${inR(value)}`, "  ")}
)
cat(bayesd::bayesd_request(paste0("/v1/fits/", fit$id, "/summary.txt")))`,
    curl: `curl -H "Authorization: Bearer $BAYESD_API_KEY" -H "Prefer: wait=60" \\
  -H "Content-Type: application/json" ${inShell(`${url}/v1/fits`)} \\
  -d ${inShell(JSON.stringify(request, null, 2))}`,
  };
}
