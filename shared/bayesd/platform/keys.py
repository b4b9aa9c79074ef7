"""Projects, and the keys that open them. Only a key's SHA-256 is stored."""

import hashlib
import re
import secrets
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from bayesd.errors import InputError, SetupError
from bayesd.platform.database import Database, not_found
from bayesd.platform.tables import KeyRow, ProjectRow, new_id

DEFAULT_PROJECT = "default"
TRUST_SECONDS = 1.0
"""How long an API process goes on trusting a key that it has looked up."""


def new_secret() -> str:
    return f"bayesd_{secrets.token_urlsafe(32)}"


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def add_key(
    database: Database, project: str, secret: str, *, can_write: bool = True, name: str | None = None
) -> KeyRow:
    """Register a key, and its project if that is new. A known key stays as it is, even if revoked."""
    if not re.fullmatch(r"[\w.-]{1,64}", project):
        raise InputError("bad_project", "A project's name is 1 to 64 letters, digits, '_', '.' or '-'.")
    if not re.fullmatch(r"[!-~]+", secret):
        raise SetupError("bad_setting", "A key is printable ASCII with no spaces, as a header carries it.")
    with database.write() as session:
        if known := session.scalar(select(KeyRow).where(KeyRow.digest == digest_of(secret))):
            return known
        owner = session.scalar(select(ProjectRow).where(ProjectRow.name == project))
        if owner is None:
            session.add(owner := ProjectRow(id=new_id("project"), name=project))
        key = KeyRow(
            id=new_id("key"),
            project_id=owner.id,
            created_at=session.scalar(select(database.now)),
            digest=digest_of(secret),
            name=name,
            can_write=can_write,
        )
        session.add(key)
    return key


def find_key(database: Database, digest: str) -> KeyRow | None:
    with database.read() as session:
        return session.scalar(select(KeyRow).where(KeyRow.digest == digest, KeyRow.revoked_at.is_(None)))


def list_keys(database: Database) -> Sequence[tuple[KeyRow, str]]:
    """Each key with the name of its project."""
    with database.read() as session:
        keys = select(KeyRow, ProjectRow.name).join(ProjectRow).order_by(ProjectRow.name, KeyRow.created_at)
        return [(key, project) for key, project in session.execute(keys)]


def revoke_key(database: Database, key_id: str) -> None:
    with database.write() as session:
        key = _known(session, key_id)
        key.revoked_at = key.revoked_at or session.scalar(select(database.now))


def allow_stan(database: Database, key_id: str, allowed: bool = True) -> None:
    """Whether a key may submit Stan programs. Those that it has submitted go on."""
    with database.write() as session:
        key = _known(session, key_id)
        if allowed and (key.revoked_at or not key.can_write):
            state = "revoked" if key.revoked_at else "read-only"
            raise InputError("unusable_key", f"The key {key_id} is {state}, so it cannot submit any fit.")
        key.can_run_stan = allowed


def _known(session: Session, key_id: str) -> KeyRow:
    if (key := session.get(KeyRow, key_id)) is None:
        raise not_found(KeyRow.noun, key_id)
    return key
