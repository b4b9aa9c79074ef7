"""The data sets that a model names in `data2`: finding their versions, opening them, and who uses them."""

from sqlalchemy.orm import Session

from bayesd.data.matrices import Data2
from bayesd.model.spec import DatasetVersion, ModelSpec
from bayesd.platform import datasets
from bayesd.platform.refusals import NotFoundError
from bayesd.platform.services import Services
from bayesd.platform.storage.tables import VersionRow


def pinned(session: Session, project_id: str, spec: ModelSpec, *, follow: bool = False) -> ModelSpec:
    """With the id and the version of each. With `follow`, one that names no version stays on the latest."""
    found = {
        name: DatasetVersion(
            dataset=row.dataset_id, version=spec.matrices[name].version if follow else row.version
        )
        for name, row in _versions(session, project_id, spec).items()
    }
    return spec.model_copy(update={"data2": found})


def open_tables(services: Services, project_id: str, spec: ModelSpec) -> Data2:
    """What `plan_model` takes. A table's columns are loaded only if a formula uses it."""
    if not spec.data2:
        return {}
    with services.database.read() as session:
        versions = _versions(session, project_id, spec)
    return {name: datasets.open_table(services, version) for name, version in versions.items()}


def _versions(session: Session, project_id: str, spec: ModelSpec) -> dict[str, VersionRow]:
    found = {}
    for name, each in spec.matrices.items():
        try:
            found[name] = datasets.find_version(session, project_id, each.dataset, each.version)
        except NotFoundError as error:
            error.detail = f"data2['{name}']: {error.detail}"
            raise
    return found
