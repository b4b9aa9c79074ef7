"""The right side of a brms formula, sorted into its kinds of term. Nothing here needs the data's values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bayesd.design.algebra import Terms, expand
from bayesd.design.linear import Linear, is_bar, linear_of, refuse_unsupported
from bayesd.errors import InputError, Place
from bayesd.expr.arguments import bind
from bayesd.expr.tree import Binary, Call, Node, Number
from bayesd.terms.autocorrelation import AutocorrelationFormula, is_autocorrelation, read_autocorrelation
from bayesd.terms.groups import GroupFormula, read_group_term
from bayesd.terms.latent import is_latent, placeholder_of
from bayesd.terms.monotonic import Monotonic
from bayesd.terms.registry import KINDS
from bayesd.terms.special import Product, SpecialFormula, SpecialTerm


@dataclass(frozen=True)
class Slope:
    """The terms that have the same factors with `me()` or `mi()`, in which those count as 1."""

    factors: tuple[Node, ...]
    right: "RightSide"


@dataclass(frozen=True)
class RightSide:
    population: Linear
    category_specific: Linear | None
    special: tuple[SpecialFormula, ...]
    groups: tuple[GroupFormula, ...]
    place: Place
    autocorrelations: tuple[AutocorrelationFormula, ...] = ()
    slopes: tuple[Slope, ...] = ()
    center: bool | None = None  # by default all formulas are centred but those of non-linear parameters
    decomposed: bool = False

    def with_options(self, *, cmc: bool, center: bool | None, sparse: bool, decomposed: bool) -> "RightSide":
        """Those of brms's `bf()` and `lf()`. brms does not centre a sparse matrix."""
        return replace(
            self,
            population=replace(self.population, cell_means=cmc),
            groups=tuple(
                replace(each, effects=replace(each.effects, cell_means=cmc)) for each in self.groups
            ),
            center=False if sparse else center,
            decomposed=decomposed,
        )

    @property
    def linear_parts(self) -> list[Linear]:
        specific = [self.category_specific] if self.category_specific else []
        return [self.population, *specific, *(group.effects for group in self.groups)]

    @property
    def expressions(self) -> Iterator[Node]:
        """All that has to be evaluated on the data."""
        for part in (self.population, self.category_specific, *self.special, *self.groups):
            yield from part.expressions if part else ()
        for slope in self.slopes:
            yield from slope.right.expressions


def read_right_side(right: Node, dot: Sequence[str] | None = None) -> RightSide:
    refuse_unsupported(right)
    if is_bar(right) and not isinstance(right.left, Number):
        raise InputError(
            "bad_term", "A group term needs parentheses, as in `x + (1 | g)`.", place=right.place
        )
    written = expand(right, dot)
    plain: list[Product] = []
    specific: list[Product] = []
    special: dict[type[SpecialTerm], list[Product]] = {kind: [] for kind in KINDS.values()}
    latent: list[Product] = []
    offsets: list[Node] = []
    groups: list[GroupFormula] = []
    autocorrelations: list[AutocorrelationFormula] = []
    for term in written.terms:
        match nodes := written.nodes(term):
            case [Binary() as bar] if is_bar(bar):
                groups += read_group_term(bar)
            case [Call(function="offset") as call]:
                offsets.append(bind(call, ("object",))["object"])
            case [Call() as call] if is_autocorrelation(call):
                autocorrelations.append(read_autocorrelation(call))
            case [Call(function="cs") as call]:
                inner = expand(bind(call, ("expr",))["expr"])
                specific += map(inner.nodes, inner.terms)
            case _ if any(map(is_latent, nodes)):
                latent.append(nodes)
            case _:
                next((own for kind, own in special.items() if kind.matches(nodes)), plain).append(nodes)
    return RightSide(
        population=replace(linear_of(plain, written.intercept), offsets=tuple(offsets)),
        category_specific=linear_of(specific, True) if specific else None,
        special=tuple(formula for kind, own in special.items() if own for formula in kind.read(own)),
        groups=tuple(groups),
        place=right.place,
        slopes=tuple(_slopes(latent, right.place)),
        autocorrelations=tuple(autocorrelations),
    )


def _slopes(products: Sequence[Product], place: Place) -> Iterator[Slope]:
    terms = Terms.of(products, intercept=False)
    alike: dict[tuple[Node, ...], list[Product]] = {}
    for nodes in map(terms.nodes, terms.terms):
        own = [placeholder_of(node) if is_latent(node) else node for node in nodes]
        alike.setdefault(tuple(filter(is_latent, nodes)), []).append(own)
    for factors, same in alike.items():
        plain = linear_of([each for each in same if not Monotonic.matches(each)], intercept=False)
        monotonic = list(filter(Monotonic.matches, same))
        special = tuple(Monotonic.read(monotonic)) if monotonic else ()
        yield Slope(factors, RightSide(replace(plain, cell_means=False), None, special, (), place))
