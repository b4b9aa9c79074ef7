// Upload, fit, test, predict and compare, with types generated from openapi.yaml.
//
//   npm ci && npm run build
//   BAYESD_URL=... BAYESD_API_KEY=... node dist/main_job.js stroop.csv

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Problem = components["schemas"]["Problem"];
type Job = components["schemas"]["JobState"];

const client = createClient<paths>({
  baseUrl: process.env.BAYESD_URL,
  headers: { Authorization: `Bearer ${process.env.BAYESD_API_KEY}`, Prefer: "wait=60" },
});

function checked<Body>({ data, error }: { data?: Body; error?: Problem }): Body {
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

/** A long analysis answers 202 with a job. Asking again waits for that same job. */
async function answer<Body>(ask: () => Promise<{ data?: Body; error?: Problem; response: Response }>) {
  let found = await ask();
  while (found.response.status === 202) found = await ask();
  return checked(found) as Exclude<Body, Pick<Job, "progress">>;
}

async function fit(dataset: string, formula: string) {
  let state = checked(await client.POST("/v1/fits", { body: { dataset, model: { formula } } }));
  const params = { path: { fit_id: state.id } };
  while (state.status === "queued" || state.status === "running") {
    state = checked(await client.GET("/v1/fits/{fit_id}", { params }));
  }
  return params;
}

const file = process.argv[2]!;
const content = await readFile(file);
const dataset = checked(
  await client.POST("/v1/datasets", {
    params: { query: { filename: basename(file) } },
    headers: { "Content-Type": "application/octet-stream" },
    body: "", // OpenAPI types bytes as a string, so the serializer supplies them
    bodySerializer: () => content,
  }),
);
console.log(`rows: ${dataset.rows}`);

const varying = await fit(dataset.id, "rt ~ condition + (condition | subject) + (1 | item)");
const summary = await answer(() => client.GET("/v1/fits/{fit_id}/summary", { params: varying }));
for (const row of summary.parameters) console.log(`${row.name}: ${row.estimate?.toFixed(2)}`);

const tested = await answer(() =>
  client.POST("/v1/fits/{fit_id}/hypotheses", {
    params: varying,
    body: { hypotheses: ["conditionincongruent > 0"] },
  }),
);
for (const row of tested.results) console.log(`${row.hypothesis}: ${row.post_prob?.toFixed(3)}`);

const { predictions } = await answer(() =>
  client.POST("/v1/fits/{fit_id}/predictions", {
    params: varying,
    body: { rows: [{ condition: "incongruent" }], groups: false },
  }),
);
console.log(`expected: ${predictions[0]?.estimate?.toFixed(1)}`);

const constant = await fit(dataset.id, "rt ~ condition + (1 | subject) + (1 | item)");
const fits = [constant.path.fit_id, varying.path.fit_id];
const compared = await answer(() => client.POST("/v1/comparisons", { body: { fits } }));
for (const row of compared.results) console.log(`${row.formula}: ${row.elpd_diff.toFixed(1)}`);
