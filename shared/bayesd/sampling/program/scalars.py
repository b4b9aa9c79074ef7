"""A model's scalar parameters as named Stan variables, with their priors.

The names are the field's own (`b`, `sd_1`, `sigma`). Which element stands for which coefficient is data.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

import numpy as np

from bayesd.expr.definitions import Definition
from bayesd.expr.parser import parse
from bayesd.expr.stan import in_stan, literal
from bayesd.priors.prior import Prior
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.program.parts import Parts, Value

_PLAIN_NUMBERS = (1, 2)  # any other number in a definition comes from a prior or the data


@dataclass(frozen=True)
class _Run:
    """Neighbouring elements of a variable that have one source."""

    name: str
    size: str
    source: str  # how they are bounded, or else nothing, and `value` gives them
    value: str = ""
    picked: bool = True  # by an array of positions
    numbers: list[str] = field(default_factory=list)


class Variables:
    """Declares each scalar when it is first asked for."""

    def __init__(self, parts: Parts, transport: Transport) -> None:
        self._parts, self._scalars = parts, transport.scalars
        self._constants = self._scalars.values(transport.center)
        self._definitions = {name: each for each in self._scalars.definitions for name in each.names}
        self._declared: dict[tuple[tuple[str, ...], bool], Value] = {}
        self._places: dict[str, tuple[Value, int]] = {}
        self._coefficients: set[Value] = set()

    def real(self, name: str, label: str) -> Value:
        return self._variable((name,), label, real=True)

    def vector(self, names: Sequence[str], label: str) -> Value:
        if len(distinct := tuple(dict.fromkeys(names))) < len(names):
            self._variable(distinct, f"{label}_shared", real=len(distinct) == 1)
        return self._variable(tuple(names), label, real=False)

    def coefficients(self, names: Sequence[str], label: str) -> Value:
        self._coefficients.add(variable := self.vector(names, label))
        return variable

    def ordered(self, names: Sequence[str], label: str) -> Value:
        """Thresholds, or the intercepts of a mixture: runs that may have to increase."""
        scalars = self._scalars
        variable = self._sums(names, label) if scalars.sums.keys() & names else self.vector(names, label)
        at = {name: position for position, name in enumerate(names, 1)}
        runs = (run for run in scalars.plan.parameters.ordered if run[0] in at and run[1] not in scalars.sums)
        if pairs := [(at[low], at[high]) for run in runs for low, high in pairwise(run)]:
            lows, highs = zip(*pairs, strict=True)
            data = {f"N_{variable}_checked": len(pairs), f"{variable}_low": lows, f"{variable}_high": highs}
            self._parts.add("sampling/coordinates/thresholds.stan", data, thresholds=variable, steps=None)
        return variable

    def _sums(self, names: Sequence[str], label: str) -> Value:
        terms = [self._scalars.sums.get(name, {name: 1.0}) for name in names]
        # Those with the same kind of bounds come together, so that more strata do not lengthen the program.
        sources = list(dict.fromkeys(name for each in terms for name in each))
        sources.sort(key=lambda name: self._source(name) == "positive")
        steps = self.vector(sources, label.replace("thresholds", "steps").replace("intercepts", "steps"))
        thresholds = Value(name := self._parts.name(label), f"N_{name}")
        data = {
            f"N_{name}": len(names),
            f"{name}_map": [[each.get(s, 0.0) for s in sources] for each in terms],
        }
        self._parts.add("sampling/coordinates/thresholds.stan", data, thresholds=thresholds, steps=steps)
        self._places |= {each: (thresholds, position) for position, each in enumerate(names)}
        return thresholds

    def add_priors(self) -> None:
        """Call it last: each prior is on the variable that first held its parameter."""
        scalars, parts = self._scalars, self._parts
        if divisors := scalars.hazards.log_divisors:
            self.vector(divisors, "log_divisor")
        priors = {scalars.names[at]: prior for prior, positions in scalars.priors.items() for at in positions}
        d = scalars.identification and self.real(scalars.identification.intercept, "d")
        if priors:
            parts.comment("The priors.", "model")
            parts.comment("The priors' arguments.", "data")
        held: dict[Value, dict[int, str]] = {}
        for name, (variable, position) in self._places.items():
            held.setdefault(variable, {})[position] = name
        for variable, names in held.items():
            own = {position: priors[name] for position, name in sorted(names.items()) if name in priors}
            scaled = [float(scalars.disc_scaled[scalars.value_of[name]]) for _, name in sorted(names.items())]
            parameter = self._unscaled(variable, d, scaled) if d and own and any(scaled) else variable
            for kind in sorted({prior.kind for prior in own.values()}):
                chosen = {position: prior for position, prior in own.items() if prior.kind == kind}
                self._add_prior(variable, parameter, kind, chosen)
        jacobians = [f"{parts.given('N_scaled', scalars.n_disc_scaled)} * {d}"] if d else []
        jacobians += [f"sum({variable})" for variable in self._holding(scalars.log_divisors)]
        for each in jacobians:
            parts.add("sampling/coordinates/jacobian.stan", log_divisor=each)

    def _holding(self, names: Sequence[str]) -> list[Value]:
        found = dict.fromkeys(self._places[name][0] for name in names)
        return [each.spread("1") for each in found]

    def _unscaled(self, variable: Value, d: Value, scaled: list[float]) -> Value:
        """The program holds some parameters times exp(d), and their priors are on their own scale."""
        if all(scaled):
            return self._parts.let(f"own_{variable}", Value(f"exp(-{d}) * {variable}", variable.size))
        powers = self._parts.given(f"{variable}_scaled", scaled, variable.size)
        own = Value(f"exp(rep_vector(-{d}, {variable.size}) .* {powers}) .* {variable}", variable.size)
        return self._parts.let(f"own_{variable}", own)

    def _add_prior(self, variable: Value, parameter: Value, kind: str, priors: Mapping[int, Prior]) -> None:
        # Coefficients are always picked, so that a further predictor needs no other program.
        picked = variable.size is not None and (
            variable in self._coefficients or len(priors) < self._parts.data[variable.size]
        )
        name = self._parts.name(f"{variable}_{kind}" if picked else f"{variable}_prior")
        arguments = np.array([prior.arguments for prior in priors.values()], dtype=np.float64).T
        data = {name: arguments if variable.size else arguments[:, 0]}
        if picked:
            data |= {f"N_{name}": np.int64(len(priors)), f"{name}_at": np.array(list(priors)) + 1}  # type: ignore[dict-item]
        self._parts.add(
            "priors/prior.stan",
            data,
            name=name,
            parameter=parameter,
            kind=kind,
            picked=picked,
            arguments=len(arguments),
        )

    def _variable(self, names: tuple[str, ...], label: str, *, real: bool) -> Value:
        for name in names:
            if name not in self._places and (definition := self._definitions.get(name)):
                whole = definition.names == names and real == (len(names) == 1)
                self._define(definition, label if whole else f"{label}_derived")
        if found := self._declared.get((names, real)):
            return found
        if real and self._source(names[0]) == "constant":
            return self._hold(names, self._parts.given(label, self._constant(names[0])))
        label = self._parts.name(label)
        variable = Value(label, None if real else f"N_{label}")
        grouped = [(source, list(own)) for source, own in groupby(names, self._source)]
        data: dict[str, object] = {} if real else {f"N_{label}": len(names)}
        runs = []
        for number, (source, own) in enumerate(grouped, 1):
            name = self._parts.name(f"{label}_{number}") if grouped[1:] else label
            data |= {} if real else {f"N_{name}": len(own)}
            runs.append(self._run(name, source, own, data, real=real))
        self._parts.add("sampling/coordinates/scalars.stan", data, variable=variable, runs=runs)
        return self._hold(names, variable)

    def _hold(self, names: tuple[str, ...], variable: Value) -> Value:
        self._declared[names, not variable.size] = variable
        for position, name in enumerate(names):
            self._places.setdefault(name, (variable, position))
        return variable

    def _source(self, name: str) -> Value | str:
        if name in self._places:
            return self._places[name][0]
        if self._is_constant(name):
            return "constant"
        lower, upper = self._scalars.bounds[name]
        if np.isinf(upper):
            return "unbounded" if np.isinf(lower) else "above" if lower else "positive"
        return "below" if np.isinf(lower) else "between"

    def _run(
        self, name: str, source: Value | str, names: list[str], data: dict[str, object], *, real: bool
    ) -> _Run:
        size = "1" if real else f"N_{name}"
        if isinstance(source, Value):
            positions = [self._places[each][1] + 1 for each in names]
            if not source.size:
                return _Run(name, size, "", source.text if real else source.spread(size).text, picked=False)
            data[f"{name}_at"] = positions
            return _Run(name, size, "", f"sum({source}[{name}_at])" if real else f"{source}[{name}_at]")
        if source == "constant":
            data[f"{name}_constant"] = [self._constant(each) for each in names]
            return _Run(name, size, "", f"{name}_constant", picked=False, numbers=[f"{name}_constant"])
        data[f"{name}_at"] = [self._scalars.coordinate_of[each] + 1 for each in names]
        lower, upper = zip(*(self._scalars.bounds[each] for each in names), strict=True)
        bounds = {f"{name}_lb": lower} if source in ("above", "between") else {}
        bounds |= {f"{name}_ub": upper} if source in ("below", "between") else {}
        data |= {key: each[0] if real else each for key, each in bounds.items()}
        return _Run(name, size, source, numbers=list(bounds))

    def _define(self, definition: Definition, label: str) -> None:
        def argument(name: str, parts: Sequence[str]) -> Value:
            return self.real(parts[0], name) if len(parts) == 1 else self.vector(parts, name)

        def number(value: float) -> str:
            return literal(value) if value in _PLAIN_NUMBERS else self._parts.given(f"{label}_k", value).text

        given = {name: argument(name, parts) for name, parts in definition.vectors.items()}
        given |= {
            name: Value(f"sum({self.vector(parts, name)})") for name, parts in definition.totals.items()
        }
        text = in_stan(parse(definition.expression), lambda name: given[name.name].text, number)
        size = next((each.size for each in given.values() if each.size), None)
        self._hold(definition.names, self._parts.let(label, Value(text, size)))

    def _is_constant(self, name: str) -> bool:
        scalars = self._scalars
        return not (name in scalars.coordinate_of or name in scalars.sums or name in self._definitions)

    def _constant(self, name: str) -> float:
        return float(self._constants[self._scalars.value_of[name]])
