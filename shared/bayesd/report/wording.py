"""A model in plain English."""

from collections.abc import Iterator, Sequence

from bayesd.design.layout import INTERCEPT, Variable
from bayesd.errors import in_series
from bayesd.expr.tree import deparse
from bayesd.model.plan import Plan
from bayesd.model.predictors.predictors import GroupColumn, GroupTerm, Predictor
from bayesd.model.response.response import Response
from bayesd.report.equations import Additions, additions_of, constants_of
from bayesd.terms.kinship import Kinship
from bayesd.terms.registry import KINDS

_FAMILY_WORDS = {
    "gaussian": "normal",
    "student": "Student t",
    "exgaussian": "ex-Gaussian",
    "negbinomial": "negative binomial",
    "poisson": "Poisson",
    "bernoulli": "Bernoulli",
    "weibull": "Weibull",
    "inverse.gaussian": "inverse Gaussian",
    "asym": "asymmetric",
    "laplace": "Laplace",
    "mises": "Mises",
    "wiener": "Wiener diffusion",
    "cox": "proportional-hazards",
    "dirichlet": "Dirichlet",
    "cumulative": "cumulative ordinal",
    "sratio": "stopping-ratio ordinal",
    "cratio": "continuation-ratio ordinal",
    "acat": "adjacent-category ordinal",
}
_CODING_WORDS = {"helmert": "Helmert", "successive": "successive-difference"}
_CODINGS = {
    "treatment": "each coefficient compares a level with '{first}'",
    "sum": "coefficient j compares level j with the unweighted mean of all levels, "
    "and the effect of '{last}' is minus their sum",
    "helmert": "coefficient j is level j + 1 less the mean of the levels before it, divided by j + 1",
    "successive": "each coefficient compares a level with the one before",
    "polynomial": "the coefficients are the linear, quadratic and higher trends",
}


def in_words(plan: Plan) -> list[str]:
    """Paragraphs: the responses and what they depend on, the groups, and the factors."""
    responses = zip(plan.responses, additions_of(plan), strict=True)
    paragraphs = [
        *(_response_sentences(plan, response, additions) for response, additions in responses),
        _rescor_sentences(plan),
        map(_group_sentence, plan.group_terms),
        _term_sentences(plan),
        _measurement_sentences(plan),
        map(_coding_sentence, coded_factors(plan)),
    ]
    return [text for sentences in paragraphs if (text := " ".join(sentences))]


def family_words(response: Response) -> str:
    if response.components:
        return f"{in_series(list(map(family_words, response.components)))} mixture"
    words = " ".join(_FAMILY_WORDS.get(word, word) for word in response.family.split("_"))
    return words.replace("zero one ", "zero-one-").replace("zero ", "zero-")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def coded_factors(plan: Plan) -> list[Variable]:
    """The factors that enter some term through contrasts, and not with a column for every level."""
    used = (
        design.variables[position]
        for design in plan.designs
        for term in design.terms
        for position, all_levels in zip(term.variables, term.all_levels, strict=True)
        if not all_levels
    )
    return list({each.text: each for each in used if each.levels}.values())


def coding_words(factor: Variable) -> str:
    return f"{_CODING_WORDS.get(factor.coding_name, factor.coding_name)} coding"


def _coding_sentence(factor: Variable) -> str:
    sentence = (
        f"The factor {factor.text} has the levels {_labels(factor.levels)}, with {coding_words(factor)}"
    )
    if not isinstance(factor.contrasts, str):
        return f"{sentence}."
    return f"{sentence}: {_CODINGS[factor.contrasts].format(first=factor.levels[0], last=factor.levels[-1])}."


def _response_sentences(plan: Plan, response: Response, additions: Additions) -> Iterator[str]:
    yield from _outcome_sentences(response)
    yield from _addition_sentences(additions)
    predictors = {each.dpar_name: each for each in plan.predictors}
    constants = constants_of(plan)
    for parameter in response.definition.parameters:
        if parameter.name == "mu":
            dpar, link = response.mean_dpars[0], "identity" if response.categories else response.link
        else:
            dpar, link = response.dpar_name(parameter.name), response.links.get(parameter.name, "identity")
        subject = f"The parameter {parameter.name} ({parameter.meaning})"
        scale = "" if link == "identity" else f", on the {link} scale,"
        if dpar in predictors or any(each.dpar_name == dpar for each in plan.nonlinear):
            yield from dict.fromkeys(_formula_sentences(plan, dpar, subject + scale))
        elif parameter.name in response.equated:
            yield f"{subject} equals {response.equated[parameter.name]}."
        elif dpar not in response.dpars:
            yield f"The weights with formulas are log odds against {parameter.name}."
        elif dpar not in constants:
            yield f"{subject} is the same in all rows."
        elif constants[dpar] != parameter.fixed and not (constants[dpar] == 0 and "se" in additions):
            yield f"{subject} is held at {constants[dpar]:g}."
    if response.autocorrelation:
        yield f"The residuals {response.autocorrelation.describe()}."
    for term in (each for each in plan.latent_autocorrelations if each.resp == response.resp):
        yield f"Its linear predictor has latent residuals of the scale sderr, which {term.describe()}."
    if response.category_specific:
        effects = in_series(_term_words(predictors[response.cs_dpars[0]].terms))
        yield f"The effect of {effects} is estimated apart at each threshold."


def _formula_sentences(plan: Plan, dpar: str, subject: str) -> Iterator[str]:
    if predictor := next((each for each in plan.predictors if each.dpar_name == dpar), None):
        yield f"{subject} {_dependence(plan, predictor)}."
        return
    formula = next(each for each in plan.nonlinear if each.dpar_name == dpar)
    parts = in_series([*formula.parameters, *(each.text for each in formula.covariates.values())])
    yield f"{subject} is a non-linear function of {parts}."
    for name, own in formula.parameters.items():
        yield from _formula_sentences(plan, own, f"In it, {name}")


def _rescor_sentences(plan: Plan) -> Iterator[str]:
    if plan.rescor:
        yield "The residuals of the responses are correlated."
    if plan.rescor and plan.responses[0].family == "student":
        yield "They share one nu."


def _outcome_sentences(response: Response) -> Iterator[str]:
    family = family_words(response)
    if response.definition.outcome == "ordinal":
        ordered = response.categories[response.hurdles :]
        yield (
            f"The response {response.name} has the ordered categories {_labels(ordered)}, "
            f"and follows the {family} model with the {response.link} link."
        )
        yield (
            f"The table gives the {'equally spaced ' * response.equidistant}thresholds between them as "
            "Intercept[k]. A positive coefficient moves responses towards the higher categories."
        )
        if response.hurdles:
            yield f"The category '{response.categories[0]}' counts as zero, and stands outside that order."
        return
    yield f"The response {response.name} follows {'an' if family[0] in 'aei' else 'a'} {family} distribution."
    if response.categories:
        yield f"Its categories are {_labels(response.categories)}, and the first is the reference."
    if response.baseline:
        yield f"The baseline hazard is a mean of {response.baseline.size} M-splines, weighted by sbhaz."
    if response.ordered_means:
        yield "Its components are in the order of their intercepts."
    if response.outcomes:
        yield f"A success is '{response.outcomes[1]}', as opposed to '{response.outcomes[0]}'."


def _addition_sentences(additions: Additions) -> Iterator[str]:
    sentences = {
        "trials": "It counts the successes in {x} trials.",
        "rate": "It counts events over an exposure of {denom}.",
        "se": "Each value has a known standard error, {x}.",
        "cens": "Where {x} marks a row as censored, its value counts only as a bound.",
        "trunc": "The distribution is truncated to lie between {lb} and {ub}.",
        "subset": "Only the rows where {x} holds have it.",
        "mi": "It is measured with the standard error {sdy}, and any missing values are estimated."
        if additions.get("mi")
        else "Its missing values are estimated with the parameters.",
        "dec": "It is the time of a decision, and {x} says which boundary was reached.",
        "weights": "Each row's log likelihood is weighted by {x}.",
    }
    for word, sentence in sentences.items():
        if word in additions:
            given = {name: deparse(node) for name, node in additions[word].items()}
            yield sentence.format(**{"lb": "−∞", "ub": "∞"} | given)
    for word, what in (("thres", "thresholds"), ("bhaz", "baseline hazard")):
        if group := additions.get(word, {}).get("gr"):
            yield f"Each level of {deparse(group)} has its own {what}."


def _dependence(plan: Plan, predictor: Predictor) -> str:
    own = plan.parts_of(predictor)
    parts = _term_words([term for each in own for term in each.terms]) + [
        f"the offset {each.text}" for each in predictor.design.offsets
    ]
    varying = (
        term
        for term in plan.group_terms
        if any(column.dpar_name == each.dpar_name for column in term.columns for each in own)
    )
    groups = list(dict.fromkeys(term.group for term in varying))
    clauses = [f"depends on {in_series(parts)}"] * bool(parts) + [f"varies by {in_series(groups)}"] * bool(
        groups
    )
    return ", and ".join(clauses) or "is the same in all rows"


def _term_words(terms: Sequence[str]) -> list[str]:
    return [term.replace(":", " × ") for term in dict.fromkeys(terms) if term != INTERCEPT]


def _group_sentence(term: GroupTerm) -> str:
    effects = in_series([_effect_words(column) for column in term.columns])
    kind = "Student t" if term.df else "normal"
    relation = "correlated" if term.correlated else "uncorrelated"
    deviations = f"a {kind} deviation" if len(term.columns) == 1 else f"{relation} {kind} deviations"
    stratum = term.stratum
    within = f" where {stratum.by.text} is '{stratum.by.levels[stratum.position]}'" if stratum else ""
    members = in_series([each.text for each in term.factors])
    shared = f" A row gets the weighted sum over its levels in {members}." * bool(term.membership)
    if isinstance(term.related, Kinship):
        shared += f" Between levels, the deviations covary as the matrix {term.related.matrix.name} says."
    return (
        f"Each of the {len(term.levels):,} levels of {term.group}{within} has its own {effects}, "
        f"as {deviations} from the population's.{shared}"
    )


def _term_sentences(plan: Plan) -> Iterator[str]:
    for kind in reversed(KINDS.values()):
        if terms := [term for term in plan.special_terms if isinstance(term, kind)]:
            yield kind.describe(terms)


def _measurement_sentences(plan: Plan) -> Iterator[str]:
    for each in (each for each in plan.latents if each.response is None):
        levels = f", one for each level of {each.group}," if each.group else ""
        yield (
            f"The true values of {each.variable}{levels} are normal with the mean meanme and the SD sdme, "
            f"and are measured with the standard error {each.se}."
        )


def _effect_words(column: GroupColumn) -> str:
    effect = "intercept" if column.coefficient == INTERCEPT else f"slope of {column.coefficient}"
    return f"{effect} for {column.prefix}" if column.prefix else effect


def _labels(levels: Sequence[str]) -> str:
    return in_series([f"'{level}'" for level in levels])
