"""A model in equations, under the names that its table has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from bayesd.design.layout import INTERCEPT
from bayesd.expr.tree import Node, deparse, names_in
from bayesd.model.formulas import read_left_sides
from bayesd.model.latent.latent import Latent
from bayesd.model.plan import Plan
from bayesd.model.predictors.predictors import GroupTerm, Predictor
from bayesd.model.response.response import Response
from bayesd.report.notation import Equation, Math, join, name, plain, spaced, symbol
from bayesd.terms.autocorrelation import Autocorrelation
from bayesd.terms.kinship import Kinship

Additions = Mapping[str, Mapping[str, Node]]

_MOST_COLUMNS_SPELT_OUT = 6
_ROW, _EACH, _STEP = symbol("i"), symbol("j"), symbol("k")
_EQUALS, _FOLLOWS, _TIMES = plain("="), symbol("sim"), spaced("cdot")
_DISTRIBUTIONS = {"gaussian": "Normal", "student": "StudentT", "exgaussian": "ExGaussian"}


def equations(plan: Plan) -> list[Equation]:
    found = list(_joint_equations(plan)) if plan.rescor else []
    for response, additions in zip(plan.responses, additions_of(plan), strict=True):
        term = response.autocorrelation
        if not plan.rescor and not (term and term.cov):
            found += _response_equations(plan, response, additions)
        found += _series_equations(plan, response, term, additions) if term else ()
        for formula in plan.nonlinear:
            if formula.written and formula.dpar_name in plan.sources(response.dpars):
                expression = name(formula.expression.replace("`", ""))
                found.append(Equation(_predicted(response, formula.dpar_name), _EQUALS, (expression,)))
        own = (each for each in plan.predictors if each.resp == response.resp and each.kind in ("b", "cs"))
        found += (_predictor_equation(plan, response, each) for each in own)
    found += (
        equation
        for each in plan.latents
        if each.se and not each.idx
        for equation in _measurement_equations(each)
    )
    return [*found, *(equation for term in plan.group_terms for equation in _group_equations(term))]


def additions_of(plan: Plan) -> list[Additions]:
    """For each response, the arguments of its additions: `{"trials": {"x": size}}`."""
    sides = read_left_sides(plan.spec)
    return [{word: arguments for word, (_, arguments) in left.additions.items()} for left in sides]


def constants_of(plan: Plan) -> dict[str, float]:
    return {each.name: each.constant for each in plan.parameters.sampled if each.constant is not None}


def _response_equations(plan: Plan, response: Response, additions: Additions) -> Iterator[Equation]:
    y = name(response.name).sub(_ROW)
    constants = constants_of(plan)
    parameters = {
        each: _parameter(response, each, constants)
        for each in (*response.mean_parameters, *response.other_parameters)
    }
    match response.definition.outcome:
        case "ordinal":
            yield from _ordinal_equations(response, y, parameters, additions, constants)
        case "categorical":
            others = {each: parameters.pop(each) for each in response.other_parameters}
            chances = name("softmax").of(plain("0"), *parameters.values())
            yield Equation(
                y, _FOLLOWS, (_distribution(response, {"": chances} | others, additions, constants),)
            )
        case _ if response.components:
            yield Equation(y, _FOLLOWS, tuple(_components(response, parameters, additions, constants)))
        case _ if response.baseline:
            hazard = name("h").sub(plain("0"), *map(_observed, _grouping(additions))).of(symbol("t"))
            yield Equation(
                name("h").sub(_ROW).of(symbol("t")), _EQUALS, (parameters["mu"] + _TIMES + hazard,)
            )
        case _:
            yield Equation(y, _FOLLOWS, (_distribution(response, parameters, additions, constants),))


def _components(
    response: Response, parameters: Mapping[str, Math], additions: Additions, constants: Mapping[str, float]
) -> Iterator[Math]:
    """Each with its weight."""
    weights = [parameters.get(each, plain("0")) for each in response.mixing_weights]
    for own, weight in zip(response.components, weights, strict=True):
        share = (
            name("softmax").of(*weights).sub(plain(own.component)) if response.has_weight_formulas else weight
        )
        given = {each: parameters[each + own.component] for each in own.definition.by_name}
        yield share + _TIMES + _distribution(own, given, additions, constants)


def _grouping(additions: Additions) -> list[Node]:
    return [arguments["gr"] for arguments in additions.values() if "gr" in arguments]


def _parameter(response: Response, parameter: str, constants: Mapping[str, float]) -> Math:
    """A number if it is held fixed, and with the row's index if it has a formula."""
    if (held := constants.get(response.dpar_name(parameter))) is not None:
        return plain(f"{held:g}")
    indices = [name(response.resp)] if response.resp else []
    if parameter in response.mean_parameters:
        category = [name(parameter.removeprefix("mu"))] if parameter != "mu" else []
        return symbol("mu").sub(*category, *indices, _ROW)
    indices += [_ROW] * (parameter in response.links)
    return symbol(parameter).sub(*indices) if indices else symbol(parameter)


def _distribution(
    response: Response, parameters: dict[str, Math], additions: Additions, constants: Mapping[str, float]
) -> Math:
    if "se" in additions:
        known = _observed(additions["se"]["x"])
        alone = constants.get(response.dpar_name("sigma")) == 0
        parameters["sigma"] = known if alone else name("hypot").of(parameters["sigma"], known)
    if "rate" in additions:
        for each in parameters.keys() & response.definition.rate_scales:
            parameters[each] += _TIMES + _observed(additions["rate"]["denom"])
    trials = [_observed(additions["trials"]["x"])] if "trials" in additions else []
    if response.autocorrelation:
        parameters["mu"] += plain(" + ") + symbol("a").sub(_ROW)
    title = _DISTRIBUTIONS.get(response.family) or response.family.title().replace("_", "").replace(".", "")
    distribution = name(title).of(*trials, *parameters.values())
    if "trunc" not in additions:
        return distribution
    bounds = (_observed(node) if (node := additions["trunc"].get(end)) else plain("") for end in ("lb", "ub"))
    return distribution + name(" T") + plain("[") + join(plain(", "), bounds) + plain("]")


def _ordinal_equations(
    response: Response,
    y: Math,
    parameters: Mapping[str, Math],
    additions: Additions,
    constants: Mapping[str, float],
) -> Iterator[Equation]:
    is_step, beyond = y + plain(" = ") + _STEP, y + plain(" > ") + _STEP
    reached = spaced("mid") + y + spaced("ge") + _STEP
    neighbours = spaced("mid") + _STEP + spaced("le") + y + spaced("le") + _STEP + plain(" + 1")
    event, rises = {
        "cumulative": (y + spaced("le") + _STEP, False),
        "hurdle_cumulative": (y + spaced("le") + _STEP + spaced("mid") + y + plain(" > 0"), False),
        "sratio": (is_step + reached, False),
        "cratio": (beyond + reached, True),
        "acat": (beyond + neighbours, True),
    }[response.family]
    if response.hurdles:
        yield Equation(name("Pr").of(y + plain(" = 0")), _EQUALS, (parameters["hu"],))
    group = list(map(_observed, _grouping(additions)))
    threshold, mean = symbol("tau").sub(*group, _STEP), parameters["mu"]
    if response.category_specific:
        mean = plain("(") + mean + plain(" + ") + name("cs").sub(_STEP, _ROW) + plain(")")
    distance = join(plain(" - "), (mean, threshold) if rises else (threshold, mean))
    if constants.get(response.dpar_name("disc")) != 1:
        distance = (parameters["disc"] + _TIMES).of(distance)
    yield Equation(name(response.link).of(name("Pr").of(event)), _EQUALS, (distance,))
    if response.equidistant:
        steps = plain("(") + _STEP + plain(" - 1)") + symbol("delta")
        yield Equation(threshold, _EQUALS, (symbol("tau").sub(*group, plain("1")), steps))


def _predictor_equation(plan: Plan, response: Response, predictor: Predictor) -> Equation:
    left = _predicted(response, predictor.dpar_name)
    own = plan.parts_of(predictor)
    designs = [each.design for each in own[1:]] + [
        d for each in own for term in each.special for d in term.designs
    ]
    special = [column for design in designs for column in design.columns]
    varying = (
        part for term in plan.group_terms for each in own for part in _group_terms(term, each.dpar_name)
    )
    terms = [
        *_population_terms(predictor),
        *(name(text).sub(_ROW) for term in predictor.special for text in term.functions),
        *(_times(symbol("b").sub(name(predictor.qualified(each.name))), each.name) for each in special),
        *(name(each.text).sub(_ROW) for each in predictor.design.offsets),
        *(
            name("err").sub(_ROW)
            for each in plan.groups
            if each.series and each.columns[0].dpar_name == predictor.dpar_name
        ),
        *dict.fromkeys(varying),  # each stratum of a group repeats its terms
    ]
    return Equation(left, _EQUALS, tuple(terms) or (plain("0"),))


def _predicted(response: Response, dpar: str) -> Math:
    """A distributional parameter on the scale of its link, or a parameter of a non-linear formula."""
    if dpar not in response.dpars:
        return name(dpar.removesuffix(response.dpar_name(""))).sub(_ROW)
    if dpar in response.cs_dpars:
        return name("cs").sub(plain(str(response.cs_dpars.index(dpar) + 1)), _ROW)
    parameters = (*response.mean_parameters, *response.other_parameters)
    value = _parameter(response, next(each for each in parameters if response.dpar_name(each) == dpar), {})
    if (link := response.link_of(dpar).name) == "identity":
        return value
    return name("log").of(value + plain(" - 1")) if link == "logm1" else name(link).of(value)


def _population_terms(predictor: Predictor) -> Iterator[Math]:
    design = predictor.design
    bases = {at for at, each in enumerate(design.variables) if len(each.suffixes) > 1 and not each.levels}
    # The name of one column of a basis, such as nsx21, would tell a reader nothing.
    expanded = {design.label(term) for term in design.terms if bases.intersection(term.variables)}
    columns = zip(design.columns, predictor.coefficients, strict=False)
    for term, grouped in groupby(columns, key=lambda pair: pair[0].term):
        own = list(grouped)
        if len(own) > _MOST_COLUMNS_SPELT_OUT or term in expanded:
            coefficient = symbol("b").sub(name(predictor.qualified(term)), _EACH)
            yield symbol("sum").sub(_EACH) + coefficient + _TIMES + name(term).sub(_EACH, _ROW)
            continue
        for column, sampled in own:
            label = sampled.partition("_")[2] if predictor.kind == "cs" else predictor.qualified(column.name)
            yield _times(symbol("b").sub(name(label)), column.name)


def _group_terms(term: GroupTerm, dpar: str) -> Iterator[Math]:
    level = (
        name(term.group) + plain("[") + (_EACH + plain(",") + _ROW if term.membership else _ROW) + plain("]")
    )
    for column in term.columns:
        if column.dpar_name == dpar:
            effect = _times(
                symbol("r").sub(level, name(column.qualified(column.coefficient))), column.coefficient
            )
            yield (
                symbol("sum").sub(_EACH) + symbol("w").sub(_EACH, _ROW) + _TIMES + effect
                if term.membership
                else effect
            )


def _group_equations(term: GroupTerm) -> Iterator[Equation]:
    group, zero = name(term.group), plain("0")
    deviations = [symbol("r").sub(group, name(column.label)) for column in term.columns]
    family, degrees = ("StudentT", [name("df").sub(group)]) if term.df else ("Normal", [])
    if isinstance(term.related, Kinship):
        yield from _related_equations(term, name(term.related.matrix.name), deviations)
        return
    # Student effects share each level's scale, so they are never independent.
    if len(deviations) == 1 or not (term.correlated or term.df):
        for deviation, column in zip(deviations, term.columns, strict=True):
            spread = name("sd").sub(group, name(column.label))
            yield Equation(deviation, _FOLLOWS, (name(family).of(zero, spread, *degrees),))
        return
    indices = [group, name(term.stratum.name)] if term.stratum else [group]
    covariance = symbol("Sigma").sub(*indices)
    yield Equation(_vector(deviations), _FOLLOWS, (name(f"Multi{family}").of(zero, covariance, *degrees),))
    correlations = name("cor").sub(*indices) if term.correlated else symbol("I")
    yield _covariance(covariance, name("sd").sub(*indices), correlations)


def _related_equations(term: GroupTerm, matrix: Math, deviations: Sequence[Math]) -> Iterator[Equation]:
    """The deviations of all levels are one vector."""
    indices = [name(term.group), *([name(term.stratum.name)] if term.stratum else [])]
    if len(deviations) == 1:
        spread = name("sd").sub(indices[0], name(term.columns[0].label))
        covariance = join(_TIMES, (spread, matrix, spread))
        yield Equation(deviations[0], _FOLLOWS, (name("MultiNormal").of(plain("0"), covariance),))
        return
    within = symbol("Sigma").sub(*indices)
    distribution = name("MatrixNormal").of(plain("0"), matrix, within)
    yield Equation(_vector(deviations), _FOLLOWS, (distribution,))
    correlations = name("cor").sub(*indices) if term.correlated else symbol("I")
    yield _covariance(within, name("sd").sub(*indices), correlations)


def _measurement_equations(latent: Latent) -> Iterator[Equation]:
    """In a response's own equation, its name stands for its true value."""
    assert latent.se
    index, true = name(latent.group) if latent.group else _ROW, latent.variable
    if latent.response is None:
        true = f"me({latent.variable})"
        moments = (name(each).sub(name(latent.variable)) for each in ("meanme", "sdme"))
        yield Equation(name(true).sub(index), _FOLLOWS, (name("Normal").of(*moments),))
    measurement = name("Normal").of(name(true).sub(index), name(latent.se).sub(index))
    yield Equation(name("measured").of(name(latent.variable).sub(index)), _FOLLOWS, (measurement,))


def _joint_equations(plan: Plan) -> Iterator[Equation]:
    """Responses whose residuals are correlated."""
    first, constants = plan.responses[0], constants_of(plan)
    values = _vector([name(each.name).sub(_ROW) for each in plan.responses])
    means, spreads = (
        _vector([_parameter(each, parameter, constants) for each in plan.responses])
        for parameter in ("mu", "sigma")
    )
    means += plain(" + ") + symbol("a").sub(_ROW) if plan.autocorrelations else plain("")
    degrees = [symbol("nu")] * (first.family == "student")
    distribution = name(f"Multi{_DISTRIBUTIONS[first.family]}").of(means, symbol("Sigma"), *degrees)
    yield Equation(values, _FOLLOWS, (distribution,))
    yield _covariance(symbol("Sigma"), spreads, name("rescor"))


def _series_equations(
    plan: Plan, response: Response, term: Autocorrelation, additions: Additions
) -> Iterator[Equation]:
    """A series' joint distribution; or what a row's mean gains, a, from the residuals e before it."""
    y, mean = name(response.name), _parameter(response, "mu", {})
    if not term.cov:
        earlier = _TIMES + symbol("e").sub(_ROW + plain(" - ") + _STEP)
        sums = {each: symbol("sum").sub(_STEP) + name(each).sub(_STEP) + earlier for each in ("ar", "ma")}
        carried = [sums["ar"]] * bool(term.p) + [sums["ma"]] * bool(term.q)
        yield Equation(symbol("a").sub(_ROW), _EQUALS, tuple(carried))
        left = join(plain(" - "), [y.sub(_ROW), mean, *[sums["ma"]] * bool(term.q)])
        yield Equation(symbol("e").sub(_ROW), _EQUALS, (left,))
        return
    series = [name(":".join(term.group))] if term.group else []
    y, mu, covariance = (each.sub(*series) if series else each for each in (y, symbol("mu"), symbol("Sigma")))
    degrees = [_parameter(response, "nu", constants_of(plan))] if response.family == "student" else []
    yield Equation(
        y, _FOLLOWS, (name(f"Multi{_DISTRIBUTIONS[response.family]}").of(mu, covariance, *degrees),)
    )
    whole = _covariance(covariance, symbol("sigma"), name(term.text))
    se = name(deparse(additions["se"]["x"])) if "se" in additions else plain("")
    errors = [name("diag").of(se + _TIMES + se)] if "se" in additions else []
    yield replace(whole, terms=(*whole.terms, *errors))


def _covariance(covariance: Math, spreads: Math, correlations: Math) -> Equation:
    diagonal = name("diag").of(spreads)
    return Equation(covariance, _EQUALS, (join(_TIMES, (diagonal, correlations, diagonal)),))


def _vector(parts: Sequence[Math]) -> Math:
    return plain("").of(*(parts if len(parts) <= 2 else (parts[0], symbol("ldots"), parts[-1])))


def _times(coefficient: Math, column: str) -> Math:
    return coefficient if column == INTERCEPT else coefficient + _TIMES + name(column).sub(_ROW)


def _observed(node: Node) -> Math:
    return name(deparse(node)).sub(_ROW) if any(names_in(node)) else name(deparse(node))
