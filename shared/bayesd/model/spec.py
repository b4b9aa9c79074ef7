"""A model as the user states it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from bayesd.design.contrasts import Coding, Contrasts
from bayesd.priors.spec import PriorSpec
from bayesd.records import Record

MAX_FORMULAS = 100
MAX_RESPONSES = 20
MAX_PRIORS = 5_000
MAX_DERIVED = 200
MAX_IMPUTATIONS = 200
MAX_MATRICES = 20


def _divisor(value: float) -> float:
    if value == 0:
        raise ValueError("a spread cannot be 0")
    return value


class Units(Record):
    """What an earlier fit learned from its data. Entries that the model does not use are ignored."""

    transforms: dict[
        str, float | tuple[float, ...] | tuple[tuple[float, Annotated[float, AfterValidator(_divisor)]], ...]
    ] = Field({})
    """By transform, such as `scale(x)` or `mean(x)`, its centres and spreads."""
    levels: dict[str, tuple[str, ...]] = Field({})
    """By factor, the levels that come first under treatment or sum coding."""


class DatasetVersion(Record):
    dataset: str
    """A data set's id or name."""
    version: int | None = Field(None, ge=1)
    """The default is the latest."""


class ResponseSpec(Record):
    """One response and how it is modelled: what brms's `bf()` holds."""

    formula: str = Field(examples=["rt ~ condition + (condition | subject) + (1 | item)"])
    """A brms formula."""
    formulas: tuple[str, ...] = Field((), max_length=MAX_FORMULAS)
    """Formulas for other parameters, such as `sigma ~ age`, or fixed values, such as `nu = 1`. Write
    `nlf(sigma ~ a * age)` for a non-linear one, and `lf(disc ~ 0 + g, cmc = FALSE)` to give one options."""
    family: str = "gaussian"
    link: str | None = None
    """The link of the mean. The default is the family's."""
    links: dict[str, str] = Field({})
    """The links of other parameters that have a formula, by parameter."""
    threshold: Literal["flexible", "equidistant"] | None = None
    """The spacing of an ordinal family's thresholds. The default is flexible."""
    nonlinear: bool = False
    """Read `formula` as arithmetic on columns and on the parameters that `formulas` define."""
    cmc: bool = True
    """Whether, without an intercept, a factor in `formula` gets a coefficient for every level."""
    center: bool = True
    """Whether the columns of `formula` are centred. If not, its intercept is of class b."""
    sparse: bool = False
    """As in brms, this implies that `center` is false. It has no other effect."""
    decomp: Literal["none", "QR"] = "none"
    """It has no effect, since coefficients are always sampled in uncorrelated coordinates."""


class ModelSpec(ResponseSpec):
    """A model, with the preparation of its data. Only `formula` is required."""

    responses: tuple[ResponseSpec, ...] = Field((), max_length=MAX_RESPONSES - 1)
    """Further responses, each with its own formula and family. To share them, write `mvbind(a, b) ~ x`."""
    rescor: bool | None = None
    """Whether the residuals of several responses are correlated. By default they are if all are gaussian, or
    all student."""
    mecor: bool = True
    """Whether the true values of several variables in `me()` are correlated."""
    priors: tuple[PriorSpec, ...] = Field((), max_length=MAX_PRIORS)
    """Priors that replace brms's defaults."""
    prior_only: bool = False
    """Sample from the priors and ignore the response."""
    contrasts: Coding | dict[str, Contrasts] | None = None
    """One coding for all factors, or by column a coding, a matrix with a row for each level, or named
    weights. The default is what R stored with the factor; else treatment coding, or polynomial coding if it
    is ordered."""
    factors: dict[str, tuple[str | bool | int | float, ...]] = Field({})
    """Columns to treat as factors, each with its levels in order. An empty list keeps the usual order."""
    knots: dict[str, tuple[float, ...]] = Field({})
    """By column, the knots of its smooths, or the two ends of a cyclic one."""
    filter: str | None = None
    """An R condition, such as `rt < 2000 & correct`. Only the rows where it is true are used."""
    derived: dict[str, str] = Field({}, max_length=MAX_DERIVED)
    """New columns by name, each an R expression such as `center(age)`. They may build on one another, and
    one may replace the column that it is made from. New rows are given in the data's own columns."""
    data2: dict[str, str | DatasetVersion] = Field({}, max_length=MAX_MATRICES)
    """The matrices that the formulas name, such as `A` in `gr(g, cov = A)`. Each is a data set whose first
    column and header hold the same labels."""
    imputations: str | None = None
    """A column that says which imputed data set each row is of. The model is fitted to each, and the draws
    are pooled, as by `brm_multiple()`. Rows where it is 0, the data before imputation, are left out."""
    units: Units | None = None
    """Keeps the coefficients in the units of an earlier fit. A schedule sets this for its runs."""

    @property
    def matrices(self) -> dict[str, DatasetVersion]:
        """`data2`, in one form."""
        return {
            name: DatasetVersion(dataset=each) if isinstance(each, str) else each
            for name, each in self.data2.items()
        }

    @property
    def all_formulas(self) -> tuple[str, ...]:
        """Response by response, the main formula and then the others."""
        return tuple(text for each in (self, *self.responses) for text in (each.formula, *each.formulas))
