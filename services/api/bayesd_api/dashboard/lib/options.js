// The API's options in the words of the screen. Forms take their fields from here, and advice its terms.

const YES_OR_NO = { "": "automatic", true: "yes", false: "no" };
const whole = (label, placeholder) => ({ label, placeholder, inputMode: "numeric" });

export const CODINGS = ["treatment", "sum", "helmert", "successive", "polynomial"];

/** Each has a `label`, and `choices` by value, or is a `check`, or has several `lines`, or is plain text. */
export const OPTIONS = {
  format: {
    label: "Format",
    choices: {
      "": "automatic",
      csv: "CSV or text",
      excel: "Excel",
      parquet: "Parquet",
      spss: "SPSS",
      stata: "Stata",
      rds: "R (.rds)",
      rdata: "R (.RData)",
      json: "JSON",
      jsonl: "JSON lines",
    },
  },
  sheet: { label: "Sheet" },
  header_row: whole("Row of names", "automatic"),
  skip_after_header: whole("Rows to skip below names"),
  skip_footer: whole("Rows to skip at the end"),
  decimal: { label: "Decimal mark", choices: { "": "automatic", ".": "point", ",": "comma" } },
  delimiter: { label: "Separator", placeholder: "such as ; or tab" },
  quotes: { label: "Quotes enclose values", choices: YES_OR_NO },
  encoding: { label: "Encoding", placeholder: "automatic" },
  fill: { label: "Fill short lines", choices: { "": "no", true: "yes" } },
  missing: { label: "Missing-value codes", lines: true, placeholder: "one a line" },
  labels: { label: "Labels, not missing", lines: true, placeholder: "such as NA" },

  formulas: { label: "Formula" },
  factors: { label: "Factors" },
  derived: { label: "New columns" },
  knots: { label: "Knots" },
  data2: { label: "Matrices" },
  responses: { label: "Further responses" },
  imputations: { label: "Imputed data sets are numbered by" },
  contrasts: { label: "Contrasts" },
  filter: { label: "Use only the rows where", placeholder: "rt < 2000 & correct" },
  rescor: { label: "Correlated residuals", choices: YES_OR_NO },
  threshold: { label: "Thresholds", choices: { "": "flexible", equidistant: "equidistant" } },
  nonlinear: { label: "Non-linear formula", check: true },
  prior_only: { label: "Sample from the priors alone", check: true },
  lb: { label: "At least", "data-brief": true },
  ub: { label: "At most", "data-brief": true },

  chains: whole("Chains", "4"),
  draws: whole("Draws per chain", "1000"),
  warmup: whole("Warm-up", "automatic"),
  thin: whole("Keep one draw in", "1"),
  adapt_delta: { label: "Target acceptance", placeholder: "automatic", inputMode: "decimal" },
  max_treedepth: whole("Greatest tree depth", "automatic"),
  seed: whole("Seed", "at random"),

  center: { label: "Centre", choices: { "": "usual", mean: "mean", median: "median" } },
  interval: {
    label: "Interval",
    choices: { "": "usual", equal_tailed: "equal-tailed", highest_density: "highest density" },
  },
  probability: {
    label: "Its probability",
    choices: { 0.8: "80%", 0.89: "89%", 0.9: "90%", 0.95: "95%", 0.99: "99%" },
  },
  variables: { label: "For each level of" },
  at: { label: "At chosen values" },
  groups: { label: "Group effects", choices: { false: "at zero", true: "as fitted" } },
  new_levels: { label: "Allow new levels", check: true },
  response: { label: "Response" },
  compare: { label: "Effect of" },
  scale: {
    label: "Scale",
    choices: { response: "response", link: "link", expected: "mean of expected values" },
  },
  weights: {
    label: "Weights",
    choices: { equal: "equal", proportional: "proportional", cells: "by each cell's rows" },
  },
  ratios: { label: "As ratios", check: true },
  interaction: { label: "Differences of differences", check: true },
  parameters: { label: "Parameters" },
  indices: { label: "Evidence" },
  rope: { label: "ROPE" },
  group: { label: "Group" },
  folds: whole("Folds", "10"),
  source: { label: "Simulate from", choices: { posterior: "the posterior", prior: "the priors" } },

  watch: { label: "Flag when its probability crosses", placeholder: "such as 0.99" },
  design: { label: "Design" },
  hypotheses: { label: "Hypotheses" },
  sizes: { label: "Sizes to try", placeholder: "20 40 80" },
  wanted_power: { label: "Wanted power", placeholder: "0.8" },
  simulations: whole("Simulations at each size", "1000"),
  truth: { label: "True values" },
  max_width: { label: "its interval is narrower than" },
};
