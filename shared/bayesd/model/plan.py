"""All that was learned from a model and its data. It is stored with a fit, and is all that new rows need."""

from collections.abc import Iterable
from typing import Literal

from pydantic import JsonValue

from bayesd.data.times import TimeScale
from bayesd.design.layout import Design, Variable
from bayesd.model.latent.latent import Latent
from bayesd.model.parameters.parameters import Parameters
from bayesd.model.predictors.predictors import GroupTerm, Predictor
from bayesd.model.response.response import Response
from bayesd.model.spec import ModelSpec
from bayesd.records import Record
from bayesd.terms.autocorrelation import Autocorrelation
from bayesd.terms.nonlinear import Nonlinear
from bayesd.terms.special import SpecialTerm


class Input(Record):
    """A column of the data that the model reads."""

    name: str
    kind: Literal["numeric", "logical", "factor"]
    levels: tuple[str, ...] = ()
    """Of a factor, and of dates or `spellings` that are treated as labels: those in the rows used."""
    ordered: bool = False
    values: tuple[float, ...] = ()
    """Of numbers that the model treats as labels, as in `factor(day)`: those in the rows used."""
    time: TimeScale | None = None
    spellings: tuple[str, ...] = ()
    """Of numbers such as 1.1 and 1.10 that the model treats as labels: all that the data has."""


class RowAccount(Record):
    """What became of the data's rows."""

    total: int
    filtered: int
    """Those of which the filter is false."""
    dropped: int
    """Those that lack a value that the filter or the model needs."""
    used: int
    missing: dict[str, int]
    """By column, how many of the dropped rows lack it. A row may count for several."""


class Note(Record):
    """Something about the data or the model that is allowed, but may not be what was meant."""

    code: str
    message: str


class Plan(Record):
    version: Literal[1] = 1
    spec: ModelSpec
    predictors: tuple[Predictor, ...]
    groups: tuple[GroupTerm, ...]
    responses: tuple[Response, ...]
    nonlinear: tuple[Nonlinear, ...] = ()
    latents: tuple[Latent, ...] = ()
    rescor: bool = False
    """Whether the residuals of the responses are correlated."""
    parameters: Parameters
    inputs: tuple[Input, ...]
    learned: dict[str, JsonValue]
    """The state of each transform, such as the mean that `scale(x)` subtracts, by its text."""
    rows: RowAccount
    imputations: tuple[str, ...] = ()
    """Their labels, if several are pooled. `rows` is then of the first."""
    notes: tuple[Note, ...] = ()

    @property
    def group_terms(self) -> tuple[GroupTerm, ...]:
        """Those that the formulas call so. They come first among `groups`, before the blocks of smooths."""
        return tuple(term for term in self.groups if not (term.smooth or term.latent))

    @property
    def autocorrelations(self) -> list[Autocorrelation]:
        return [each.autocorrelation for each in self.responses if each.autocorrelation]

    @property
    def latent_autocorrelations(self) -> list[Autocorrelation]:
        return [term.series.term for term in self.groups if term.series]

    @property
    def special_terms(self) -> list[SpecialTerm]:
        return [term for predictor in self.predictors for term in predictor.special]

    @property
    def discrete(self) -> list[Variable]:
        """The variables of special terms that may take only the values that they have in the data."""
        return [variable for term in self.special_terms for variable in term.discrete]

    @property
    def designs(self) -> list[Design]:
        return [
            *(each.design for each in self.predictors),
            *(each for term in self.special_terms for each in term.designs),
            *(each for term in self.groups for each in term.designs),
        ]

    def parts_of(self, predictor: Predictor) -> list[Predictor]:
        """A formula's linear predictor, and the other factors of the products that are added to it."""
        products = (each for each in self.nonlinear if each.dpar_name == predictor.dpar_name)
        names = {predictor.dpar_name, *(name for each in products for name in each.parameters)}
        return [
            each
            for each in self.predictors
            if each.dpar_name in names and each.kind not in ("latent", "shape")
        ]

    def sources(self, dpars: Iterable[str]) -> set[str]:
        """These parameters, and all that non-linear formulas make them of."""
        found = set(dpars)
        for each in reversed(self.nonlinear):
            if each.dpar_name in found:
                found.update(each.parameters.values())
        return found

    @property
    def prior_only(self) -> bool:
        return self.spec.prior_only
