"""Pages of fits. Most of their time goes into reading and writing out fits, so ended ones are remembered."""

import functools
import json
from collections.abc import Mapping

from sqlalchemy import bindparam, select

from bayesd.platform import fits
from bayesd.platform.tables import JobRow
from bayesd_api.caller import Caller, PageRequest

_BY_IDS = select(JobRow).where(JobRow.id.in_(bindparam("ids")))


def page_of_fits(caller: Caller, paging: PageRequest, wanted: Mapping[str, str]) -> str:
    """The JSON of a `FitPage`, of the fits whose columns have the `wanted` values."""
    ids, cursor = caller.page_of_ids(JobRow, paging, kind=fits.FIT, **wanted)
    written = {fit_id: memory[0] for fit_id in ids if (memory := _memory_of(fit_id))}
    if missing := [fit_id for fit_id in ids if fit_id not in written]:
        with caller.services.database.read() as session:
            rows = session.scalars(_BY_IDS, {"ids": missing}).all()
        # A fit may have moved on, or been deleted, between the two queries.
        written |= {job.id: _write(job) for job in rows if job.status == wanted.get("status", job.status)}
    items = ",".join(written[fit_id] for fit_id in ids if fit_id in written)
    return f'{{"items":[{items}],"next":{json.dumps(cursor)}}}'


def _write(job: JobRow) -> str:
    text = fits.describe_fit(job).model_dump_json()
    if job.status.final:
        _memory_of(job.id)[:] = [text]
    return text


@functools.lru_cache(maxsize=1000)
def _memory_of(fit_id: str) -> list[str]:
    """The fit's JSON once it has ended, and empty until then."""
    return []
