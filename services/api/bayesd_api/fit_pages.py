"""Pages of fits. Most of their time goes into reading and writing out fits, so ended ones are remembered."""

import functools
import json

from sqlalchemy import bindparam, select

from bayesd.platform import datasets, fits
from bayesd.platform.storage.tables import JobRow
from bayesd.schemas.jobs import JobStatus
from bayesd_api.caller import Caller, PageRequest

_BY_IDS = select(JobRow).where(JobRow.id.in_(bindparam("ids")))
_MOST_REMEMBERED = 10_000  # characters of one fit


def page_of_fits(
    caller: Caller, paging: PageRequest, status: JobStatus | None, dataset: str | None, name: str | None
) -> str:
    """The JSON of a `FitPage`."""
    wanted = {"kind": fits.FIT, "status": status, "name": name}
    if dataset:
        with caller.services.database.read() as session:
            wanted["dataset_id"] = datasets.find_dataset(session, caller.project_id, dataset).id
    ids, cursor = caller.page_of_ids(
        JobRow, paging, **{column: value for column, value in wanted.items() if value}
    )
    written = {fit_id: memory[0] for fit_id in ids if (memory := _memory_of(fit_id))}
    if missing := [fit_id for fit_id in ids if fit_id not in written]:
        with caller.services.database.read() as session:
            rows = session.scalars(_BY_IDS, {"ids": missing}).all()
        # A fit may have moved on, or been deleted, between the two queries.
        written |= {job.id: _write(job) for job in rows if status in (None, job.status)}
    items = ",".join(written[fit_id] for fit_id in ids if fit_id in written)
    return f'{{"items":[{items}],"next":{json.dumps(cursor)}}}'


def _write(job: JobRow) -> str:
    text = fits.describe_fit(job).model_dump_json()
    if job.status.final and len(text) <= _MOST_REMEMBERED:
        _memory_of(job.id)[:] = [text]
    return text


@functools.lru_cache(maxsize=1000)
def _memory_of(fit_id: str) -> list[str]:
    """The fit's JSON once it has ended, and empty until then."""
    return []
