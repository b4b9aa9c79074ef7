"""Rows as they would be with some columns changed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.table import Column, Numeric, Table, table_from
from bayesd.errors import InputError
from bayesd.expr.parser import parse
from bayesd.expr.tree import backticked
from bayesd.model.frame import Frame
from bayesd.model.latent.latent import Latent
from bayesd.model.model_matrices import frame_for
from bayesd.model.selection import new_rows
from bayesd.posterior.effects.slopes import STEP, slope_ends
from bayesd.posterior.predictions.covariates import Covariates, Value
from bayesd.posterior.predictions.quantities import GroupChoice


class Setting(NamedTuple):
    """What is done to a column in every row: it is given any `value`, and then has `step` added."""

    value: Value | None = None
    step: Floats | float = 0


@dataclass(frozen=True, eq=False)
class Counterfactuals:
    covariates: Covariates
    table: Table
    fitted: bool  # whether the rows are those of the fit
    groups: GroupChoice
    new_levels: bool

    def _changed(self, settings: Mapping[str, Setting]) -> Table:
        """Without the changes to latent variables, which are made in the frame."""
        plain = {name: each for name, each in settings.items() if not self._latents(name)}
        return self.table.with_columns({name: self._column(name, each) for name, each in plain.items()})

    def frame(self, settings: Mapping[str, Setting]) -> Frame:
        """In the fit's rows, a variable under `mi()` or `me()` has its sampled values."""
        frame = frame_for(
            self.covariates.plan,
            self._changed(settings),
            response=self._sampled,
            fitted=self._sampled,
            subsets=self.fitted,
            groups=self.groups,
            new_levels=self.new_levels,
        ).independent()
        for name, setting in settings.items():
            for latent in self._latents(name):
                frame = self._with_latent(frame, latent, name, setting)
        return frame

    def slope_steps(self, settings: Mapping[str, Setting], name: str) -> Floats:
        """Down and up from each row's value: (2, rows)."""
        if self._latents(name):
            return np.outer([-1, 1], np.full(self.table.rows, STEP * np.ptp(self.covariates.numbers(name))))
        column = self._numbers(self._changed(settings), name)
        # A row that lacks the value is refused in its frame, unless subset() leaves it out.
        x = np.where(column.missing, self.covariates.numbers(name)[0], column.values)
        table = self._changed(settings).with_columns({name: Numeric(x)})
        return slope_ends(self.covariates, table, name, np.arange(table.rows)) - x

    @cached_property
    def _sampled(self) -> bool:
        return self.fitted and bool(self.covariates.plan.latents)

    def _latents(self, name: str) -> list[Latent]:
        """Those that predictors use and that are made from the column, if their values were sampled."""
        scope = new_rows(self.covariates.plan, self.table).scope
        used = (each for each in self.covariates.plan.latents if self._sampled and each.users)
        return [each for each in used if name in scope.inputs(parse(each.variable))]

    def _column(self, name: str, setting: Setting) -> Column:
        table = self.table
        if setting.value is not None:
            table = table_from({name: [setting.value]}).take(np.zeros(table.rows, dtype=np.int64))
        return (
            Numeric(self._numbers(table, name).values + setting.step)
            if np.any(setting.step) or setting.value is None
            else table.columns[name]
        )

    def _numbers(self, table: Table, name: str) -> Numeric:
        column = new_rows(self.covariates.plan, table).scope.table.column(name)
        assert isinstance(column, Numeric)
        return column

    def _with_latent(self, frame: Frame, latent: Latent, name: str, setting: Setting) -> Frame:
        """Its true value is a linear predictor, of a mean, an offset and the effects of its own term."""
        plan, dpar = self.covariates.plan, latent.dpar_name
        elsewhere = self.covariates.behind(
            each for design in plan.designs for each in design.variables if not each.ones
        )
        shifted = setting.value is None
        if (
            latent.idx
            or latent.variable != backticked(name)
            or name in elsewhere
            or (shifted and latent.logged)
        ):
            detail = f"The true values behind '{name}' cannot be changed in this way in the rows of the fit."
            raise InputError(
                "bad_request", detail, hint="Average over rows of your own, which give its values."
            )
        if shifted:
            offset = frame.offsets.get(dpar, np.zeros(frame.size)) + setting.step
            return replace(frame, offsets={**frame.offsets, dpar: offset})
        groups = (
            replace(rows, values=rows.values * [column.dpar_name != dpar for column in term.columns])
            for term, rows in zip(plan.groups, frame.groups, strict=True)
        )
        offset = latent.linear(np.full(frame.size, setting.value) + setting.step)
        matrices = {**frame.matrices, dpar: np.zeros_like(frame.matrices[dpar])}
        return replace(
            frame, matrices=matrices, offsets={**frame.offsets, dpar: offset}, groups=tuple(groups)
        )
