"""The key that a request came with."""

from bayesd.platform.storage.tables import ProjectRow
from bayesd.records import Record
from bayesd_api.caller import Reader
from bayesd_api.routing import api_router

router = api_router("Operation")


class Key(Record):
    project: str
    """The name of the project that it opens."""
    name: str | None
    can_write: bool
    """False for a read-only key."""


@router.get("/key")
def get_key(caller: Reader) -> Key:
    """The project that your key opens, and what it may do there."""
    with caller.services.database.read() as session:
        project = session.get_one(ProjectRow, caller.project_id)
    return Key(project=project.name, name=caller.key.name, can_write=caller.key.can_write)
