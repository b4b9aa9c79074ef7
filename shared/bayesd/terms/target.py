"""What a term predicts, and how that shows in its parameters' names, priors and rows of the summary."""

from pydantic import Field

from bayesd.design.layout import INTERCEPT
from bayesd.priors.assignment import Address
from bayesd.records import Record


class Target(Record):
    """What a linear predictor predicts."""

    dpar_name: str = Field(alias="channel")
    """The distributional parameter, by its name in the whole model: `mu`, `sigma_y2`, `mug`, `cs2`."""
    dpar: str = ""
    """As in brms's table of priors, where a plain `mu` is left blank."""
    resp: str = ""
    nlpar: str = ""

    @property
    def prefix(self) -> str:
        """The part of a parameter's name that says where it belongs: `sigma` in `b_sigma_x`."""
        return "_".join(filter(None, (self.dpar, self.resp, self.nlpar)))

    def qualified(self, coefficient: str) -> str:
        return f"{self.prefix}_{coefficient}" if self.prefix else coefficient


class Reported(Record):
    """A row of the summary, with the parts of its name."""

    name: str
    class_: str = Field(alias="class")
    """`b`, `bcs`, `sd`, `cor`, or a parameter of the family such as `sigma`."""
    coef: str | None = None
    """The name without its prefixes: `A1`, `Intercept[2]`; for a correlation, `Intercept,x`."""
    term: str | None = None
    """The term of the formula: `A`."""
    level: str | None = None
    """What tells the term's coefficients apart: a level, or the number of a contrast or threshold."""
    group: str | None = None
    dpar: str | None = None
    resp: str | None = None
    nlpar: str | None = None

    @property
    def is_baseline(self) -> bool:
        """An intercept or threshold, which is no effect. That of a non-linear parameter is the parameter."""
        return self.term == INTERCEPT and not self.nlpar


def address_of(class_: str, target: Target, coef: str = "", group: str = "") -> Address:
    return Address(class_, target.resp, target.dpar, target.nlpar, group, coef)


def row_of(name: str, class_: str, target: Target, **parts: str) -> Reported:
    parts |= {"dpar": target.dpar, "resp": target.resp, "nlpar": target.nlpar}
    return Reported(name=name, class_=class_, **{field: part for field, part in parts.items() if part})
