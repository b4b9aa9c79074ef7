"""A fit as a netCDF file, laid out for ArviZ. It holds all that a fit needs but its data.

HDF5 is not thread-safe, even across files, so nothing else touches netCDF4, and all here is behind one lock.
"""

import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

import netCDF4
import numpy as np
from numpy.typing import NDArray

from bayesd.arrays import Floats, Ints
from bayesd.errors import SetupError
from bayesd.model.draws import Draws
from bayesd.model.plan import Note, Plan
from bayesd.model.response.response import Observed, Response
from bayesd.posterior.fit import Fit
from bayesd.posterior.imputed import unknowns_of
from bayesd.posterior.program_fit import LOG_LIK, ProgramFit, reported_elements
from bayesd.records import Record
from bayesd.sampling.sample import Attempt, Sample
from bayesd.sampling.verdict import Mixing

FORMAT_VERSION = 1
MOST_IMPUTED_DRAWS = 25_000_000

_LOCK = threading.Lock()
_LIBRARY = {"inference_library": "bayesd", "inference_library_version": version("bayesd")}
_BY_DRAW = ("chain", "draw")


class _Verdict(Record):
    mixing: dict[str, Mixing]
    attempts: tuple[Attempt, ...]


class _ProgramHeader(_Verdict):
    notes: tuple[Note, ...]
    variables: dict[str, str]
    """The name in the file of each of the program's variables."""


class _Header(_Verdict):
    plan: Plan
    parameters: dict[str, str]
    """The variable that holds each parameter. netCDF does not allow every name."""
    group_effects: tuple[tuple[tuple[str, int], ...], ...]
    """For each column of each group term: its variable, and its place on that variable's last axis."""


def dump_fit(fit: Fit, log_likelihood: Floats | None = None) -> memoryview:
    """`log_likelihood` is (chains, draws, rows)."""
    plan, sample, draws = fit.plan, fit.sample, fit.draws
    pairs = zip(plan.responses, fit.frame.observed, strict=True)
    observed = dict(column for pair in pairs for column in _observed_columns(*pair))

    def write(file: "_File") -> _Header:
        posterior = _Group(file, "posterior", draws.shape)
        _add_by_row(_Group(file, "observed_data", None), fit.rows + 1, observed)
        if log_likelihood is not None:
            joint = {", ".join(response.name for response in plan.responses): log_likelihood}
            _add_by_row(_Group(file, "log_likelihood", draws.shape), fit.rows + 1, joint)
        _add_imputed(posterior, fit)
        return _Header(
            plan=plan,
            mixing=dict(sample.mixing),
            attempts=sample.attempts,
            parameters={name: posterior.add(name, values) for name, values in draws.parameters.items()},
            group_effects=_add_group_effects(posterior, plan, draws),
        )

    return _dump(draws, write)


def dump_program_fit(fit: ProgramFit) -> memoryview:
    """Variables keep their shapes, with indices from 1. `log_lik` goes where ArviZ looks for it."""

    def write(file: "_File") -> _ProgramHeader:
        posterior, names = _Group(file, "posterior", fit.draws.shape), {}
        for name, values in fit.variables.items():
            group = _Group(file, "log_likelihood", fit.draws.shape) if name == LOG_LIK else posterior
            sizes = enumerate(values.shape[2:])
            axes = [group.add_axis(f"{name}_dim_{axis}", np.arange(size) + 1) for axis, size in sizes]
            names[name] = group.add(name, values, *axes)
        sample = fit.sample
        return _ProgramHeader(
            mixing=dict(sample.mixing), attempts=sample.attempts, notes=fit.notes, variables=names
        )

    return _dump(fit.draws, write)


def load_program_fit(content: bytes | memoryview) -> ProgramFit:
    text, groups = _load(content)
    header = _ProgramHeader.model_validate_json(text)
    variables = {
        name: groups["log_likelihood" if name == LOG_LIK else "posterior"][stored]
        for name, stored in header.variables.items()
    }
    draws = Draws(reported_elements(variables), (), groups["sample_stats"])
    return ProgramFit(variables, Sample(draws, header.mixing, header.attempts), header.notes)


def load_fit(content: bytes | memoryview) -> tuple[Plan, Sample]:
    text, groups = _load(content)
    header, posterior = _Header.model_validate_json(text), groups["posterior"]
    draws = Draws(
        parameters={name: posterior[variable] for name, variable in header.parameters.items()},
        group_effects=tuple(_effects(posterior, columns) for columns in header.group_effects),
        sample_stats=groups["sample_stats"],
    )
    return header.plan, Sample(draws, header.mixing, header.attempts)


def _effects(posterior: Mapping[str, Floats], columns: Sequence[tuple[str, int]]) -> Floats:
    whole = posterior[name := columns[0][0]]
    if list(columns) == [(name, place) for place in range(whole.shape[-1])]:
        return whole
    return np.stack([posterior[variable][..., place] for variable, place in columns], axis=-1)


def _dump(draws: Draws, write: Callable[["_File"], Record]) -> memoryview:
    """`write` adds the posterior, and gives the header. The file may take gigabytes, so it is not copied."""
    with _LOCK:
        file = _File(netCDF4.Dataset("fit.nc", "w", memory=2**16), [])
        try:
            header = write(file)
            statistics = _Group(file, "sample_stats", draws.shape)
            for name, values in draws.sample_stats.items():
                statistics.add(name, values)
            file.root.setncatts({"bayesd_format": FORMAT_VERSION, "bayesd": header.model_dump_json()})
            for variable, values in file.unwritten:
                variable[:] = values
        finally:
            image = file.root.close()
        return memoryview(image)


def _load(content: bytes | memoryview) -> tuple[str, dict[str, dict[str, NDArray[Any]]]]:
    """The header's JSON, and the arrays of each group."""
    with _LOCK, netCDF4.Dataset("fit.nc", memory=content) as file:
        if (found := file.getncattr("bayesd_format")) != FORMAT_VERSION:
            raise SetupError(
                "unknown_format_version",
                f"The fit is stored in format {found}, and this bayesd reads {FORMAT_VERSION}.",
                hint="Upgrade bayesd.",
            )
        return file.getncattr("bayesd"), {name: _arrays(group) for name, group in file.groups.items()}


class _File(NamedTuple):
    root: netCDF4.Dataset
    unwritten: list[tuple[Any, NDArray[Any]]]
    """Variables are filled last: each turn from defining to filling rewrites the file's metadata."""


class _Group:
    """Makes each name legal and unique. Users' labels go into coordinates, where any text is allowed."""

    def __init__(self, file: _File, name: str, draws: tuple[int, int] | None) -> None:
        self._group, self._unwritten = file.root.createGroup(name), file.unwritten
        self._group.setncatts(_LIBRARY)
        self._taken: set[str] = set()
        sizes = zip(_BY_DRAW, draws, strict=True) if draws else ()
        self._leading = tuple(self.add_axis(axis, np.arange(size)) for axis, size in sizes)

    def add_axis(self, name: str, labels: Ints | Sequence[str]) -> str:
        name = self._unique(name)
        self._group.createDimension(name, len(labels))
        values = labels if isinstance(labels, np.ndarray) else np.array(labels, dtype=object)
        kind = str if values.dtype == object else values.dtype
        self._unwritten.append((self._group.createVariable(name, kind, (name,)), values))
        return name

    def add(self, name: str, values: NDArray[Any], *axes: str) -> str:
        name, logical = self._unique(name), values.dtype == np.bool_
        stored = values.astype(np.int8) if logical else values
        variable = self._group.createVariable(name, stored.dtype, (*self._leading, *axes), fill_value=False)
        if logical:
            variable.setncattr("dtype", "bool")  # xarray's convention
        self._unwritten.append((variable, stored))
        return name

    def _unique(self, name: str) -> str:
        legal = re.sub(r"^\W|[/\x00-\x1f\x7f]|\s$", "_", unicodedata.normalize("NFC", name))
        legal = legal.encode()[:240].decode(errors="ignore").rstrip() or "_"
        name, count = legal, 1
        while name in self._taken:
            name = f"{legal}_{(count := count + 1)}"
        self._taken.add(name)
        return name


def _add_group_effects(
    posterior: _Group, plan: Plan, draws: Draws
) -> tuple[tuple[tuple[str, int], ...], ...]:
    """As in brms, `r_g` and `r_g__sigma` each hold the columns of all the terms of their group."""
    members = defaultdict(list)
    for at, term in enumerate(plan.groups):
        for position, column in enumerate(term.columns):
            members[term.group, term.levels, term.stem(column)].append((at, position))
    level_axes = {}
    places: dict[tuple[int, int], tuple[str, int]] = {}
    for (group, levels, name), columns in members.items():
        if (group, levels) not in level_axes:
            level_axes[group, levels] = posterior.add_axis(
                f"{group}_level" if group == name else group, levels
            )
        labels = [plan.groups[at].columns[position].coefficient for at, position in columns]
        effects = draws.group_effects[first := columns[0][0]]
        if columns != [(first, position) for position in range(effects.shape[-1])]:
            effects = np.stack([draws.group_effects[at][..., position] for at, position in columns], axis=-1)
        name = posterior.add(
            name, effects, level_axes[group, levels], posterior.add_axis(f"{name}_coef", labels)
        )
        places |= {column: (name, place) for place, column in enumerate(columns)}
    return tuple(
        tuple(places[at, position] for position in range(len(term.columns)))
        for at, term in enumerate(plan.groups)
    )


def _add_imputed(posterior: _Group, fit: Fit) -> None:
    """They are for those who read the file, and follow from the rest of it."""
    every = list(unknowns_of(fit))
    for each in every if fit.size * sum(len(each.rows) for each in every) <= MOST_IMPUTED_DRAWS else ():
        axis = posterior.add_axis(f"{each.stem}_index", each.labels)
        posterior.add(each.stem, each.draws().reshape(*fit.draws.shape, -1), axis)


def _observed_columns(response: Response, observed: Observed) -> Iterator[tuple[str, Floats]]:
    if observed.y is not None and response.definition.in_columns:
        yield from zip(response.categories, observed.recorded.T, strict=True)
    elif observed.y is not None:
        yield response.name, observed.recorded
    if observed.decision is not None:
        yield response.dpar_name("dec"), observed.decision


def _add_by_row(group: _Group, rows: Ints, arrays: Mapping[str, Floats]) -> None:
    axis = group.add_axis("row", rows)
    for name, values in arrays.items():
        group.add(name, values, axis)


def _arrays(group: netCDF4.Group) -> dict[str, NDArray[Any]]:
    group.set_auto_maskandscale(False)
    return {
        name: variable[:].astype(np.bool_) if "dtype" in variable.ncattrs() else variable[:]
        for name, variable in group.variables.items()
        if name not in group.dimensions
    }
