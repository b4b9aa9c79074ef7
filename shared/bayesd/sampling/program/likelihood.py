"""The blocks of a likelihood as the data of stan/likelihood.stan. Its indices go unchecked there."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.model.joint import likelihoods_of
from bayesd.sampling.coordinates.centring import Centring
from bayesd.sampling.coordinates.scalars import ZERO, Scalars
from bayesd.sampling.program.blocks import Block, Input, blocks_of
from bayesd.sampling.program.kernels import MEASURES, arguments_of, link_number, number_of
from bayesd.sampling.program.layout import DensePart, Layout, Part, stack_padded

_SLOTS = 4


def likelihood_data(scalars: Scalars, layout: Layout) -> dict[str, Any]:
    plan, packing = scalars.plan, _Packing(layout)
    for likelihood in [] if plan.prior_only else likelihoods_of(plan, layout.frame):
        for block in blocks_of(likelihood):
            packing.add_block(block)
    if scalars.centring.products:
        packing.add_block(_centring_block(scalars.centring))
    return packing.stan_data()


def _centring_block(centring: Centring) -> Block:
    """z's normal prior times the Jacobian 1 / r, which is the density of z r if its SD is r."""
    each = np.arange(len(centring.names("z")))
    inputs = [Input(centring.names(role), each) for role in ("shifted", "log_r")]
    return Block("gaussian", 0 * each, np.ones(len(each)), inputs, np.zeros(len(each)))


class _Run:
    """Arrays laid end to end."""

    def __init__(self, dtype: type) -> None:
        self.size = 0
        self._arrays: list[Floats | Ints] = [np.empty(0, dtype)]

    def add(self, array: Floats | Ints | None) -> int:
        """Where it starts, counting from 1; 0 for none."""
        if array is None:
            return 0
        self._arrays.append(array)
        self.size += len(array)
        return self.size - len(array) + 1

    def joined(self) -> Any:
        return np.concatenate(self._arrays)


class _Packing:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._numbers, self._picks = _Run(np.float64), _Run(np.int64)
        self._zero = Part(layout.value_positions([ZERO]))
        self._blocks: list[dict[str, Any]] = []
        self._inputs: list[dict[str, Any]] = []
        self._parts: list[tuple[int, int, int, int, int]] = []
        self._designs: list[Floats] = []

    def stan_data(self) -> dict[str, Any]:
        designs = stack_padded(self._designs, max((each.shape[1] for each in self._designs), default=0))
        return {
            "row_designs_shape": designs.shape,
            "row_designs": designs,
            "n_numbers": self._numbers.size,
            "numbers": self._numbers.joined(),
            "n_picks": self._picks.size,
            "picks": self._picks.joined(),
            "n_blocks": len(self._blocks),
            "n_inputs": len(self._inputs),
            "n_parts": len(self._parts),
            "parts": self._parts,
            **_by_column(self._blocks),
            **_by_column(self._inputs),
        }

    def add_block(self, block: Block) -> None:
        declared = arguments_of(block.kernel, "total") or ()
        wanted = sum(not each.startswith("data ") for each in declared)
        # A kernel's further parameters are zero on its scale, so Weibull's serves the exponential.
        slots = dict(enumerate([*block.inputs, *[Input([ZERO])] * (wanted - len(block.inputs))], 1))
        if block.zeros:
            slots[_SLOTS] = block.zeros
        first = len(self._inputs) + 1
        for slot, given in slots.items():
            self._add_input(slot, given, block.rows)
        sizes = {each["slot"]: each["input_rows"] for each in self._inputs[first - 1 :]}
        y_at = self._numbers.add(block.y)
        self._blocks.append(
            {
                "block_rows": len(block.rows),
                "kind": number_of(block.kernel),
                "measure": number_of(block.measure, MEASURES),
                "block_link": link_number(block.link) if block.link else 0,
                "block_steps": block.steps,
                "by_row": int(arguments_of(block.kernel, "log_mass") is None),
                "hurdle": int(block.hurdle),
                "inflated": int(block.zeros is not None),
                "y_at": y_at,
                "high_at": self._numbers.add(block.known.get("high")) or y_at,
                "trials_at": self._numbers.add(block.known.get("trials")) or y_at,
                "weights_at": self._numbers.add(block.weights),
                "first_input": first,
                "last_input": len(self._inputs),
                "slot_rows": [sizes.get(slot, 0) for slot in range(1, _SLOTS + 1)],
            }
        )

    def _add_input(self, slot: int, given: Input, rows: Ints) -> None:
        """A parameter that is the same in all rows has one element, unless it is the first."""
        by_row = slot == 1 or any(each is not None for each in (given.chosen, given.variances, given.rates))
        first = self._channel(given.channels[0])[0]
        if not by_row and isinstance(first, Part) and len(first.picks) == 1:
            rows = rows[:1]
        parts = self._on_rows(given.channels, given.chosen, rows, 1) + self._on_rows(
            given.less, given.chosen, rows, -1
        )
        converted = given.link != given.wanted or given.variances is not None
        self._inputs.append(
            {
                "input_rows": len(rows),
                "slot": slot,
                "from_link": link_number(given.link) if converted and given.link != "identity" else 0,
                "to_link": link_number(given.wanted) if converted else 0,
                "variances_at": self._numbers.add(None if given.variances is None else given.variances[rows]),
                "log_rates_at": self._numbers.add(None if given.rates is None else np.log(given.rates[rows])),
                "first_part": len(self._parts) + 1,
                "last_part": len(self._parts) + len(parts),
            }
        )
        self._parts += map(self._packed, parts)

    def _packed(self, part: Part | DensePart) -> tuple[int, int, int, int, int]:
        if isinstance(part, DensePart):
            first_row = 1 + sum(map(len, self._designs))
            self._designs.append(part.design)
            return 0, self._picks.add(part.sources), 0, first_row, len(part.sources)
        in_order = bool((np.diff(part.picks) == 1).all())
        start, picks = (int(part.picks[0]), None) if in_order else (0, part.picks)
        return start, self._picks.add(picks), self._numbers.add(part.factors), 0, 0

    def _channel(self, name: str) -> list[Part | DensePart]:
        return self._layout.channels.get(name) or [Part(self._layout.value_positions([name]))]

    def _on_rows(
        self, names: Sequence[str], chosen: Ints | None, rows: Ints, sign: int
    ) -> list[Part | DensePart]:
        """The parts of the channel that each row has chosen."""
        merged: list[Part | DensePart] = []
        for alternatives in zip_longest(*map(self._channel, names), fillvalue=self._zero):
            only, *others = alternatives
            if isinstance(only, DensePart) and not others and len(rows) <= len(only.design):
                merged.append(DensePart(sign * only.design[rows], only.sources))
                continue
            picks, factors = np.empty(len(rows), dtype=np.int64), np.full(len(rows), float(sign))
            for number, part in enumerate(map(self._layout.pooled, alternatives)):
                own = slice(None) if chosen is None else chosen == number
                picks[own] = part.picks[rows[own]] if len(part.picks) > 1 else part.picks[0]
                if part.factors is not None:
                    factors[own] *= part.factors[rows[own]]
            merged.append(Part(picks, None if (factors == 1).all() else factors))
        return merged


def _by_column(records: Sequence[dict[str, Any]]) -> dict[str, list[Any]]:
    """With no records this gives nothing, and Stan reads an absent array of size zero as empty."""
    columns = defaultdict(list)
    for record in records:
        for name, value in record.items():
            columns[name].append(value)
    return columns
