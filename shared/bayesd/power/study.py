"""A study to simulate: its rows at each size, the truth behind its responses, and its analysis."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress

import numpy as np

from bayesd.data.matrices import Data2
from bayesd.data.study_design import StudyDesign, resized
from bayesd.data.table import Column, Factor, Table, as_factor
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, quoted
from bayesd.expr.scope import Scope
from bayesd.expr.tree import Node
from bayesd.model.formulas import Formulas, read_formulas, read_left_sides
from bayesd.model.frame import Frame
from bayesd.model.model_matrices import frame_for
from bayesd.model.plan import Plan
from bayesd.model.planning import plan_model
from bayesd.model.response.encoding import family_of
from bayesd.model.selection import apply_filter, select_rows
from bayesd.model.spec import ModelSpec
from bayesd.model.units import definitions, units_of, with_group_means
from bayesd.posterior import truth
from bayesd.posterior.checks.simulation import simulated_responses
from bayesd.posterior.fit import Fit
from bayesd.power.responses import names_behind, names_used, on_simulated, stand_ins, within_bounds
from bayesd.sampling.sample import Sample
from bayesd.sampling.settings import MAX_SEED

Size = Mapping[str, int]

_SIMULATED_ADDITIONS = ("trials", "se", "rate", "trunc", "thres")
_ONLY_OF_A_TRUE_MODEL = ("weights", "cens")
_DRAWS_TO_CHECK = 200


@dataclass(frozen=True, eq=False)
class Study:
    design: Table | StudyDesign
    model: ModelSpec
    true_model: ModelSpec
    given: Mapping[str, float]
    fit: Fit | None = None  # of `true_model`
    from_priors: bool = False  # and otherwise from the fit's posterior, for what is not given
    data2: Callable[[ModelSpec], Data2] = lambda _: {}

    def at(self, size: Size) -> "Simulator":
        """Refuses all that would spoil every simulation."""
        self._refuse_unsimulated()
        if isinstance(self.design, StudyDesign):
            table = self._usable(self.design.sized(size).table())
        else:
            table = self._usable(self.design)
            for name, count in size.items():
                table = resized(table, name, count, *self._predictors_and_groups(table))
        self._refuse_renumbered(table, size)
        table = self._with_stand_ins(_coded_like(self.fit, table) if self.fit else table)
        plan = self._true_plan(table)
        if latent := next((term.latent for term in plan.groups if term.latent), None):
            raise _unsupported(f"{latent}()")
        simulator = Simulator(self, table, plan, truth.by_full_name(plan, self.given), self._analysing)
        simulator.draw_truth(np.random.default_rng(0), _DRAWS_TO_CHECK if self.fit or self.from_priors else 1)
        return simulator

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if self.fit and not self.from_priors and not self.fit.sample.diagnostics.ok:
            warnings.append("The fit that gives the truth did not converge.")
        for spec in (self.model, self.true_model):
            condition = read_formulas(spec, ()).filter
            if condition and names_behind(spec, [condition]) & self._outcomes:
                warnings.append("The filter reads the response, but simulated responses are not filtered.")
        return warnings

    @cached_property
    def _simulated(self) -> set[str]:
        return {left.name for left in read_left_sides(self.true_model)}

    @cached_property
    def _outcomes(self) -> set[str]:
        return names_behind(self.true_model, (left.y for left in read_left_sides(self.true_model)))

    @cached_property
    def _generating(self) -> ModelSpec:
        return self._on_simulated(self.true_model)

    @cached_property
    def _analysing(self) -> ModelSpec:
        spec = self._on_simulated(self.model)
        return spec.model_copy(update={"units": units_of(self.fit.plan)}) if self.fit else spec

    def _on_simulated(self, spec: ModelSpec) -> ModelSpec:
        return on_simulated(
            spec, self.true_model, {*self._outcomes, *(self.fit.data.columns if self.fit else ())}
        )

    def _refuse_unsimulated(self) -> None:
        if self.model.prior_only:
            raise InputError("bad_request", "A model with `prior_only` would ignore the simulated data.")
        for spec, allowed in ((self.true_model, _ONLY_OF_A_TRUE_MODEL), (self.model, ())):
            for left in read_left_sides(spec):
                others = [name for name in left.additions if name not in (*_SIMULATED_ADDITIONS, *allowed)]
                if others or left.columns:
                    raise _unsupported(f"{(*others, 'cbind')[0]}()")
        if self.model.imputations or self.true_model.imputations:
            raise _unsupported("`imputations`")
        families = {family_of(each).family.name for each in (self.true_model, *self.true_model.responses)}
        if "cox" in families and not self.fit:  # its knots are placed by real times
            raise _unsupported("the family cox, and no fit to give its baseline hazard,")
        for left in read_left_sides(self._analysing):
            if not names_behind(self._analysing, [left.y]) & self._simulated:
                detail = f"The truth gives {quoted(sorted(self._simulated))}, and no '{left.name}'."
                raise InputError("unknown_response", detail)
        generating = self._generating
        if read := self._simulated & names_behind(generating, _givens(read_formulas(generating, ()))):
            detail = (
                f"{quoted(sorted(read))} cannot be simulated, since the model needs it to predict a response."
            )
            raise InputError(
                "unsupported", detail, hint="Let predictors and trials be columns of the design."
            )

    def _refuse_renumbered(self, table: Table, size: Size) -> None:
        """The matrix of `fcor()` is matched to the numbers of the rows."""
        whole = self.fit.data if self.fit and self.design is self.fit.table else self.design
        if size or (isinstance(whole, Table) and whole.rows != table.rows):
            for spec in (self.model, self.true_model):
                terms = (each.autocorrelation for each in read_formulas(spec, ()).responses)
                if any(term and term.matrix for term in terms):
                    raise _unsupported("fcor(), on rows that are resized or left out,")

    def _usable(self, table: Table) -> Table:
        """The rows that pass the filters and have all predictors, without the sources of real responses."""
        # As in a prediction, a fit's filter is not for other rows.
        own = [spec for spec in (self.model, self.true_model) if not (self.fit and spec == self.true_model)]
        for spec in own:
            formulas = read_formulas(spec, list(table.columns))
            if formulas.filter:
                scope = Scope(table, np.arange(1, table.rows + 1), derived=formulas.derived, factors={})
                table = table.take(apply_filter(formulas.filter, scope)[0])
        real = self._outcomes - names_used(self._generating) - names_used(self._analysing)
        kept = {name: table.columns[name] for name in table.columns if name not in real}
        table = Table(kept, table.rows)
        for spec in (self._generating, self._analysing):
            table = table.take(_complete_rows(spec, self._with_stand_ins(table)).row_numbers - 1)
        return table

    def _with_stand_ins(self, table: Table) -> Table:
        """Planning needs responses, whose values do not matter."""
        if self.fit:
            cycles = simulated_responses(self.fit.thinned(1), self.fit.frame, 0, np.random.default_rng(0))
        else:
            cycles = stand_ins(self._generating, table, self.given)
        rows = np.arange(table.rows)
        return table.with_columns({name: each.take(rows % len(each)) for name, each in cycles.items()})

    def _predictors_and_groups(self, table: Table) -> tuple[set[str], set[str]]:
        used, groups = set[str](), set[str]()
        for spec in (self._generating, self._analysing):
            formulas = read_formulas(spec, list(table.columns))
            terms = [
                term for each in formulas.responses for right in each.right_sides for term in right.groups
            ]
            used |= names_behind(spec, _givens(formulas))
            series = (each.autocorrelation.group for each in formulas.responses if each.autocorrelation)
            groups |= names_behind(spec, chain(*(term.factors for term in terms), *series))
        return (used - groups - self._simulated) & table.columns.keys(), groups & table.columns.keys()

    def _true_plan(self, table: Table) -> Plan:
        rows = _complete_rows(self._generating, table)
        if self.fit:
            return with_group_means(self.fit.plan, rows)
        table = table.with_columns(within_bounds(self._generating, rows))
        plan, _ = plan_model(self._generating, table, self.data2(self.true_model), real_responses=False)
        if self.from_priors:
            _refuse_default_priors(plan, truth.by_full_name(plan, self.given))
        return plan


@dataclass(frozen=True, eq=False)
class Simulator:
    """A study at one size."""

    study: Study
    table: Table
    plan: Plan  # of the true model
    given: Mapping[str, float]
    model: ModelSpec  # to fit to a simulated table

    @np.errstate(invalid="ignore")
    def simulate(self, rng: np.random.Generator) -> tuple[Table, Fit]:
        """The study's data, with new subjects and items; and the truth behind it, as a fit of one draw."""
        drawn = self.draw_truth(rng, 1)
        responses = simulated_responses(drawn, self._frame, int(rng.integers(MAX_SEED)), rng)
        if undefined := [name for name, column in responses.items() if column.missing.any()]:
            detail = f"Under the truth, some values of {quoted(undefined)} are infinite or undefined."
            raise InputError("bad_truth", detail, hint="Give the parameters on the scale of their links.")
        return self.table.with_columns(responses), drawn

    def draw_truth(self, rng: np.random.Generator, count: int) -> Fit:
        fit, seed = self.study.fit, int(rng.integers(MAX_SEED))
        if self.study.from_priors:
            draws = truth.from_priors(self.plan, self.given, count, seed)
        elif fit:
            chosen = fit.taking(rng.integers(fit.size, size=count)).draws
            draws = truth.from_posterior(self.plan, chosen, self.given, seed, new_effects=True)
        else:
            draws = truth.from_values(self.plan, self.given, count, seed)
        return Fit(self.plan, self.table, Sample(draws, {}, ()))

    def planned(self, table: Table, *, real_responses: bool = True) -> tuple[Plan, Frame]:
        """The analysis of a simulated table."""
        return plan_model(self.model, table, self.study.data2(self.model), real_responses=real_responses)

    def shares_scales_with(self, analysis: Plan) -> bool:
        """Whether a parameter of the analysis means what the true one of its name does."""
        true, own = _scales(self.plan), _scales(analysis)
        alike = all(true[key] == own[key] for key in true.keys() & own.keys())
        return alike and not _drops_a_related_term(self.plan, analysis)

    @cached_property
    def _frame(self) -> Frame:
        return frame_for(self.plan, self.table, new_levels=True, series=True)


def _unsupported(what: str) -> InputError:
    return InputError("unsupported", f"A study whose model has {what} cannot be simulated.")


def _coded_like(fit: Fit, table: Table) -> Table:
    """Factors take the order and the stored contrasts that they have in the fit's data."""
    coded: dict[str, Column] = {}
    for name in (each.name for each in fit.plan.inputs if each.name in table.columns):
        if isinstance(old := fit.data.columns[name], Factor) and (old.ordered or old.contrasts):
            new = as_factor(table.column(name), name=name)
            levels = [*old.levels, *new.levels]
            coded[name] = replace(new.with_levels(levels), ordered=old.ordered, contrasts=old.contrasts)
    return table.with_columns(coded)


def _givens(formulas: Formulas) -> list[Node]:
    """All that a row must have before its responses are simulated."""
    responses = [each.left.y for each in formulas.responses]
    return [node for node in formulas.required if node not in responses]


def _complete_rows(spec: ModelSpec, table: Table) -> ModelRows:
    return select_rows(spec, read_formulas(spec, list(table.columns)), table)[0]


def _scales(plan: Plan) -> dict[str, object]:
    variables = (variable for design in plan.designs for variable in design.variables)
    return {
        **definitions(plan),
        **{f"coding of {each.text}": (each.levels, each.contrasts) for each in variables},
        **{f"columns of {dpar} ~ {sorted(texts)}": full for (dpar, texts), full, _ in _terms(plan)},
        **{
            f"link of {each.resp}": (each.name, each.link, each.definition.log_scale)
            for each in plan.responses
        },
    }


def _terms(plan: Plan) -> Iterator[tuple[tuple[str, frozenset[str]], set[str], set[tuple[str, str]]]]:
    """Each term's dpar and variables; those with a column for every level; and its data columns, by dpar."""
    for predictor in plan.predictors:
        for term in predictor.design.terms:
            dpar, variables = predictor.dpar_name, [predictor.design.variables[at] for at in term.variables]
            yield (
                (dpar, frozenset(each.text for each in variables)),
                {each.text for each in compress(variables, term.all_levels)},
                {(dpar, name) for each in variables for name in each.inputs},
            )


def _drops_a_related_term(true: Plan, analysis: Plan) -> bool:
    """Beside `a:b`, the coefficient of `a` is its effect where b is zero. Without, it is an average one."""
    kept = {key: columns for key, _, columns in _terms(analysis)}
    used = set[tuple[str, str]]().union(*kept.values())
    return any(key not in kept and columns & used for key, _, columns in _terms(true))


def _refuse_default_priors(plan: Plan, given: Mapping[str, float]) -> None:
    """They are scaled to a response, and the design has none."""
    names = [
        row.parameter
        for row in plan.parameters.priors
        if row.source == "default"
        and not row.prior.startswith(("lkj", "dirichlet", "constant"))
        and not any(name in given for name in _reported_as(row.parameter))
    ]
    if names:
        raise InputError(
            "missing_parameter",
            f"The truth lacks {quoted(names, 20)}, and a default prior is no basis for a design.",
            hint="Give each a value in `truth`, or a prior in the model.",
        )


def _reported_as(sampled: str) -> tuple[str, str]:
    """`Intercept_sigma` is the centred `b_sigma_Intercept`, and `Intercept[1]` is `b_Intercept[1]`."""
    stem, bracket, index = sampled.partition("[")
    prefix = stem.removeprefix("Intercept").removeprefix("_")
    return sampled, "_".join(filter(None, ("b", prefix, f"Intercept{bracket}{index}")))
