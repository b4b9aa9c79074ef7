"""How long the trajectories are on a posterior that is close to standard normal.

There, each coordinate moves on a circle. A quarter turn gives independent draws of a parameter and of its
square, so it serves means and intervals alike. NUTS by itself would go half a turn, at twice the cost.
"""

from dataclasses import dataclass
from itertools import count

from bayesd.arrays import Bools

# In radians. The first is over a quarter turn, since some proposals are refused and no map is perfect.
_TURN, _LEAST_TURN, _LEAST_TURN_OF_EFFECTS = 2.2, 1.45, 0.95
_LONGEST_STEP = 0.88  # the integrator is unstable from 2, which a narrow part of the posterior must not reach
_SHORT_TURN = 1.25  # below which a deeper tree pays
_MANY_SCALARS = 50  # of which some are sure to be far from normal, and to need longer trajectories
_ERROR = 9.5  # the sum of the coordinates' steps to the fourth power, at which about 3 in 4 are accepted


@dataclass(frozen=True)
class Trajectory:
    depth: int
    """Of its tree, whose 2**depth - 1 steps give a draw that is on average half as many and one away."""
    step_size: float
    speed: float
    """Of the parameters' coordinates, over that of the group effects, whose number limits the step size."""

    @property
    def turn(self) -> float:
        """Of the parameters' coordinates."""
        return float(self.speed * self.step_size * 2 ** (self.depth - 1))

    def halved(self) -> "Trajectory":
        """The same turn in steps of half the length."""
        return Trajectory(self.depth + 1, self.step_size / 2, self.speed)

    def at_most(self, step_size: float) -> "Trajectory | None":
        """With steps no longer than warm-up found safe. None if those show a posterior far from normal."""
        for depth in (self.depth, self.depth + 1):
            found = Trajectory(depth, min(step_size, _full_step(depth) / self.speed), self.speed)
            if found.turn >= _SHORT_TURN:
                return found
        return None


def shortest_trajectory(scalars: int, fast: Bools) -> Trajectory:
    """For a standard normal. The `fast` coordinates take up to half of the error, and the others the rest."""
    leading, others = int(fast.sum()), int((~fast).sum())
    for depth in count(4 if scalars > _MANY_SCALARS else 2):
        reach = 2 ** (depth - 1)
        long = min(_full_step(depth), (_ERROR / (2 if others else 1) / max(leading, 1)) ** 0.25)
        short = min(long, ((_ERROR - leading * long**4) / others) ** 0.25) if others else long
        if long * reach >= _LEAST_TURN and short * reach >= _LEAST_TURN_OF_EFFECTS:
            return Trajectory(depth, short, long / short)
    raise AssertionError


def _full_step(depth: int) -> float:
    return float(min(_TURN / 2 ** (depth - 1), _LONGEST_STEP))
