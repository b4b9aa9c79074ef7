"""The means, SDs and correlations of the variables in `me()`, under brms's names."""

from collections.abc import Iterator

from bayesd.model.parameters.parameters import correlation_names, correlation_pairs
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.priors.assignment import Address, Slot
from bayesd.priors.domains import FROM_ZERO
from bayesd.priors.prior import Prior
from bayesd.terms.target import Reported


def latent_slots(term: GroupTerm) -> Iterator[Slot]:
    for column in term.columns if term.latent == "me" else ():
        yield Slot(f"meanme_{column.coefficient}", Address("meanme", coef=column.coefficient))
        yield Slot(column.sd, Address("sdme", coef=column.coefficient), domain=FROM_ZERO)
    if term.correlated:
        yield Slot(
            term.correlation_stem, Address("corme", group=term.group), Prior(kind="lkj", arguments=(1,))
        )


def latent_rows(term: GroupTerm) -> Iterator[Reported]:
    names = [column.coefficient for column in term.columns if term.latent == "me"]
    for class_ in ("meanme", "sdme"):
        yield from (Reported(name=f"{class_}_{name}", class_=class_, coef=name, term=name) for name in names)
    for (i, j), name in zip(correlation_pairs(term), correlation_names(term), strict=True):
        pair = f"{names[i]},{names[j]}"
        yield Reported(name=name, class_="corme", coef=pair, term=pair)
