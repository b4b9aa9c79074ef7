"""What counts as a study's success, and whether one fit has it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from bayesd.arrays import Floats
from bayesd.errors import InputError
from bayesd.posterior.claims import read_claim
from bayesd.posterior.evidence.point_null import Nulls
from bayesd.posterior.evidence.regions import posterior_mass
from bayesd.posterior.fit import Fit
from bayesd.posterior.hypotheses import evaluators_of
from bayesd.posterior.prior_draws import prior_draws, proper_prior_hint
from bayesd.records import Record
from bayesd.sampling.sample import Sample
from bayesd.stats.estimates import NOT_FINITE, Interval, Summarizing, summarize

_RULES = {
    "max_width": "interval narrower than {0:g}",
    "inside_rope": "interval inside [{0[0]:g}, {0[1]:g}]",
    "outside_rope": "interval outside [{0[0]:g}, {0[1]:g}]",
    "bf_against": "Bayes factor against it over {0:g}",
    "bf_for": "Bayes factor for it over {0:g}",
}


class Decision(Record):
    """Without a rule, a hypothesis succeeds when it has its `star`. A rule is for a quantity, or a point."""

    hypothesis: str = Field(examples=["x"])
    max_width: float | None = Field(None, gt=0)
    """Success is an interval that is narrower than this."""
    inside_rope: tuple[float, float] | None = None
    """Success is an interval wholly inside this region, which shows equivalence."""
    outside_rope: tuple[float, float] | None = None
    """Success is an interval wholly outside this region."""
    bf_against: float | None = Field(None, gt=0)
    """Success is a Bayes factor above this against the point, or against the quantity's being 0."""
    bf_for: float | None = Field(None, gt=0)
    """The same, in favour of the point."""

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if len(self._rules()) > 1:
            raise ValueError("give one rule, and repeat the hypothesis for another")
        if (rope := self.inside_rope or self.outside_rope) and not rope[0] < rope[1]:
            raise ValueError("a ROPE is [lower, upper], with lower the smaller")
        return self

    @property
    def rule(self) -> str:
        """In words."""
        return next(iter(self._rules()), "star")

    @property
    def needs_bayes_factor(self) -> bool:
        return bool(self.bf_against or self.bf_for)

    def _rules(self) -> list[str]:
        return [words.format(value) for name, words in _RULES.items() if (value := getattr(self, name))]


@dataclass(frozen=True)
class Finding:
    """What one simulated study found."""

    success: bool
    estimate: tuple[float, float, float] | None  # with its interval; a compound hypothesis has none


@dataclass(frozen=True)
class Decider:
    decision: Decision
    alpha: float
    interval: Interval

    @property
    def probability(self) -> float:
        """Of the interval, as the route of hypotheses has it."""
        return 1 - self.alpha * (2 if read_claim(self.decision.hypothesis).kind == "one_sided" else 1)

    def check(self, fit: Fit) -> None:
        """Refuses what no data could decide. The fit need have no draws."""
        decision, claim = self.decision, read_claim(self.decision.hypothesis)
        quantity, _ = evaluators_of(fit.plan, claim)
        if claim.condition and decision.rule != "star":
            detail = f"'{claim.text}' is a comparison, and its rule needs a quantity."
            raise InputError("bad_hypothesis", detail, hint="Write one such as x, or x = 0.")
        if claim.kind == "quantity" and decision.rule == "star":
            detail = f"'{claim.text}' asserts nothing, so it cannot succeed."
            raise InputError("bad_hypothesis", detail, hint="Write x > 0, or add a rule such as `max_width`.")
        if quantity and decision.needs_bayes_factor:
            priors = Fit(fit.plan, fit.data, Sample(prior_draws(fit.plan, 2, 0), {}, ()))
            if np.isnan(quantity(priors)).any():
                detail = f"'{claim.text}' has no Bayes factor under an improper prior."
                hint = proper_prior_hint(fit.plan).replace("Fit again with", "Give the model")
                raise InputError("improper_prior", detail, hint=hint)

    def decide(self, fit: Fit) -> Finding:
        decision = self.decision
        quantity, condition = evaluators_of(fit.plan, read_claim(decision.hypothesis))
        share = float(condition(fit).mean()) if condition else 0.0
        how = Summarizing(interval=self.interval, probability=self.probability)
        estimate, _, lower, upper = summarize(quantity(fit), how).tolist() if quantity else [0.0] * 4
        if not math.isfinite(share + estimate + lower + upper):
            raise InputError("undecided", NOT_FINITE)
        if condition:
            success = share > 1 - self.alpha
        elif quantity and decision.needs_bayes_factor:
            success = self._has_evidence(fit, quantity)
        elif decision.max_width:
            success = upper - lower < decision.max_width
        elif decision.inside_rope:
            success = decision.inside_rope[0] <= lower and upper <= decision.inside_rope[1]
        else:
            low, high = decision.outside_rope or (0, 0)
            success = upper < low or high < lower
        return Finding(success, (estimate, lower, upper) if quantity else None)

    def true_value(self, truth: Fit) -> float | None:
        """Of the quantity that the hypothesis is about, if the true model has it."""
        try:
            quantity, _ = evaluators_of(truth.plan, read_claim(self.decision.hypothesis))
        except InputError:
            return None
        return value if quantity and math.isfinite(value := float(quantity(truth)[0])) else None

    def _has_evidence(self, fit: Fit, quantity: Callable[[Fit], Floats]) -> bool:
        factor = Nulls(fit, quantity).against_point(0, partial(posterior_mass, fit))
        if self.decision.bf_for:
            factor = factor.inverse()
        if factor.log is not None:
            enough = factor.log > math.log(self.decision.bf_for or self.decision.bf_against or 1)
            if factor.bound in (None, "lower" if enough else "upper"):
                return enough
        raise InputError("undecided", factor.reason or "The Bayes factor could not be measured.")
