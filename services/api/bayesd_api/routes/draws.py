"""A fit's draws as a file."""

from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from numpy.typing import NDArray

from bayesd.arrays import Floats
from bayesd.data.options import MEDIA_TYPES
from bayesd.errors import InputError, LimitError
from bayesd.platform import fits, netcdf
from bayesd.posterior.fit import Fit
from bayesd.posterior.names import effect_name
from bayesd.posterior.program_fit import AnyFit, ProgramFit, elements
from bayesd_api.fitted import Fitted, compute
from bayesd_api.routing import api_router, file_of

MAX_LOG_LIKELIHOOD_CELLS = 50_000_000

router = api_router("Fits")

_MEDIA_TYPES = {"netcdf": "application/x-netcdf", **{str(name): each for name, each in MEDIA_TYPES.items()}}
_PIECE_BYTES = 2**18


@router.get(
    "/fits/{fit_id}/draws",
    response_class=Response,
    responses=file_of(*_MEDIA_TYPES.values()),
)
async def get_draws(
    fit: Fitted,
    file_format: Annotated[Literal["netcdf", "csv", "parquet"], Query(alias="format")] = "netcdf",
    log_likelihood: Annotated[bool, Query(description="Add each row's, for ArviZ's `loo`.")] = False,
) -> Response:
    """Every draw: as netCDF for ArviZ, or as a table with `.chain`, `.iteration` and `.draw` for R."""
    if log_likelihood and file_format != "netcdf":
        raise InputError("invalid_field", "Only the netCDF file can hold the log-likelihood.")
    services, key = fit.caller.services, fits.draws_key(fit.job)

    def make() -> tuple[bytes, int]:
        if file_format != "netcdf":
            from bayesd.data.export import export  # Arrow is slow to import

            content = export(_columns(fit.load_any()), file_format)
        elif log_likelihood:
            content = _with_log_likelihood(fit.load_any())
        else:
            content = services.objects.get(key)
        return content, len(content)

    # However many clients read it, there is one copy in memory, and each is sent a piece at a time.
    content = await compute(lambda: services.cache.get(f"{key} {file_format} {log_likelihood}", make))
    name = f"{fit.job.id}.{'nc' if file_format == 'netcdf' else file_format}"
    headers = {"Content-Length": str(len(content)), "Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(_pieces(content), headers=headers, media_type=_MEDIA_TYPES[file_format])


async def _pieces(content: bytes) -> AsyncIterator[bytes]:
    for start in range(0, len(content), _PIECE_BYTES):
        yield content[start : start + _PIECE_BYTES]


def _columns(fit: AnyFit) -> dict[str, NDArray[Any]]:
    chain, iteration = np.divmod(np.arange(fit.size), fit.draws.shape[1])
    columns = {
        ".chain": chain + 1,
        ".iteration": iteration + 1,
        ".draw": np.arange(fit.size) + 1,
        **fit.values,
    }
    if isinstance(fit, ProgramFit):
        columns |= {
            name: draws.reshape(-1) for name, draws in elements(fit.variables).items() if name not in columns
        }
    else:
        columns |= _group_effects(fit)
    return columns | {"lp__": fit.draws.sample_stats["lp"].reshape(-1)}


def _group_effects(fit: Fit) -> dict[str, Floats]:
    columns = {}
    for term, effects in zip(fit.plan.groups, fit.effects, strict=True):
        for position, column in enumerate(term.columns):
            for level, draws in zip(term.levels, effects[:, position], strict=True):
                of_smooth = f"{term.stem(column)}[{column.coefficient}]"
                columns[of_smooth if term.smooth else effect_name(term, level, column)] = draws
    return columns


def _with_log_likelihood(fit: AnyFit) -> bytes:
    if isinstance(fit, Fit):
        return netcdf.dump_fit(fit, _log_likelihood(fit))
    fit.require_log_lik()
    return netcdf.dump_program_fit(fit)


def _log_likelihood(fit: Fit) -> Floats:
    """(chains, draws, rows)."""
    if fit.size * fit.frame.size > MAX_LOG_LIKELIHOOD_CELLS:
        raise LimitError(
            "too_many_values",
            f"The log-likelihood has over {MAX_LOG_LIKELIHOOD_CELLS:,} values (draws × rows).",
            hint="Ask the service for the fit's LOO, which it works out a few rows at a time.",
        )
    whole = np.empty((fit.size, fit.frame.size))
    for block in fit.blocks():
        whole[:, block.rows] = block.log_likelihood()
    return whole.reshape(*fit.draws.shape, -1)
