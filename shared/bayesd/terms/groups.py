"""Group terms as they are written: `(x | g)`, `(x || a/b)`, `(x | p | gr(g, by = t))`, `(1 | mm(a, b))`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bayesd.design.algebra import Terms, expand
from bayesd.design.linear import Linear, Placeholder, is_bar, linear_of, unsupported
from bayesd.errors import InputError, Place
from bayesd.expr.arguments import bind, flag, word
from bayesd.expr.tree import Binary, Call, Name, Node, Number, children, deparse
from bayesd.terms.latent import is_latent
from bayesd.terms.membership import MembershipFormula, check_by_member, read_membership

_OPTIONS = ("by", "cor", "id", "pw", "cov", "dist")


@dataclass(frozen=True)
class GroupFormula:
    effects: Linear
    factors: tuple[Name, ...]  # crossed with one another, unless they are memberships
    correlated: bool
    label: str | None  # the `p` of `(x | p | g)`
    place: Place
    by: Name | None = None
    student: bool = False
    membership: MembershipFormula | None = None
    cov: Node | None = None  # the name of a matrix
    further: tuple[Linear, ...] = ()  # the effects of mmc(), and then those of mo(), me() and mi()

    @property
    def parts(self) -> tuple[Linear, ...]:
        """Those that have any effects, in brms's order. Each is coded by itself."""
        return tuple(
            each for each in (self.effects, *self.further) if each.terms.terms or each.terms.intercept
        )

    @property
    def group(self) -> str:
        names = [factor.name for factor in self.factors]
        return "".join(["mm", *names]) if self.membership else ":".join(names)

    @property
    def grouping(self) -> tuple[object, ...]:
        """What terms must agree in to be joined by a label."""
        weights = self.membership and ([*map(deparse, self.membership.weights)], self.membership.scale)
        return (
            self.group,
            self.correlated,
            self.by and self.by.name,
            self.student,
            weights,
            self.cov and deparse(self.cov),
        )

    @property
    def expressions(self) -> tuple[Node, ...]:
        weights = self.membership.weights if self.membership else ()
        effects = (node for part in self.parts for node in part.expressions)
        return (*effects, *self.factors, *([self.by] if self.by else []), *weights)


def read_group_term(bar: Binary) -> Iterator[GroupFormula]:
    """`(x | a/b)` is two terms, `(x | a)` and `(x | a:b)`."""
    effects, label = bar.left, None
    if is_bar(effects):
        if bar.operator == "||" or effects.operator == "||" or not isinstance(effects.right, Name | Number):
            raise InputError("bad_term", "Write a joined group term as (x | ID | g).", place=bar.place)
        label, effects = deparse(effects.right), effects.left
    written = expand(effects)
    linear, *further = _parts(written)
    group = GroupFormula(linear, (), bar.operator == "|", label, bar.place, further=tuple(further))
    if not group.parts:
        raise InputError("bad_term", "This group term has no effects.", place=bar.place)
    for factors in _groupings(bar.right):
        check_by_member(written.variables, factors)
        match factors:
            case [Call(function="gr") as call]:
                bound = bind(call, ("group", "*", *_OPTIONS))
                for inner in _groupings(bound["group"]):
                    yield _with_options(replace(group, factors=_columns(inner)), bound)
            case [Call(function="mm") as call]:
                members, membership, bound = read_membership(call, _OPTIONS)
                if "by" in bound:
                    raise unsupported("Group terms with mm(by = )", bound["by"].place)
                yield _with_options(replace(group, factors=_columns(members), membership=membership), bound)
            case _:
                yield replace(group, factors=_columns(factors))


def _parts(written: Terms) -> list[Linear]:
    plain: list[Sequence[Node]] = []
    by_member: list[Sequence[Node]] = []
    special: list[Sequence[Node]] = []
    for nodes in map(written.nodes, written.terms):
        match nodes:
            case [Call(function="mmc") as call]:
                by_member.append([Placeholder(deparse(call), call.place, children(call))])
            case _ if any(map(_is_special, nodes)):
                special.append([Placeholder(deparse(n), n.place) if _is_special(n) else n for n in nodes])
            case _:
                plain.append(nodes)
    further = (replace(linear_of(each, False), cell_means=False) for each in (by_member, special))
    return [linear_of(plain, written.intercept), *further]


def _is_special(node: Node) -> bool:
    return is_latent(node) or (isinstance(node, Call) and node.function == "mo")


def _groupings(node: Node) -> list[tuple[Node, ...]]:
    written = expand(node)
    if not written.terms:
        raise InputError("bad_term", "A group term needs a column after its bar.", place=node.place)
    return [written.nodes(term) for term in written.terms]


def _with_options(group: GroupFormula, bound: Mapping[str, Node]) -> GroupFormula:
    if "pw" in bound:
        raise unsupported("Group terms with pw =", bound["pw"].place)
    distribution = word(bound["dist"]) if "dist" in bound else "gaussian"
    if distribution not in ("gaussian", "student"):
        raise InputError("bad_argument", 'dist is "gaussian" or "student".', place=bound["dist"].place)
    if distribution == "student" and "cov" in bound:
        raise unsupported("Student-distributed effects with a known covariance", bound["cov"].place)
    return replace(
        group,
        cov=bound.get("cov"),
        correlated=group.correlated and flag(bound.get("cor"), True),
        label=word(bound["id"]) if "id" in bound else group.label,
        by=_columns([bound["by"]])[0] if "by" in bound else None,
        student=distribution == "student",
    )


def _columns(factors: Iterable[Node]) -> tuple[Name, ...]:
    names = []
    for factor in factors:
        if not isinstance(factor, Name):
            raise InputError(
                "bad_term",
                f"Groups are made by columns, joined by : or /, and not by '{deparse(factor)}'.",
                hint="Any column can group as it is. To compute one, define it in `derived`.",
                place=factor.place,
            )
        names.append(factor)
    return tuple(names)
