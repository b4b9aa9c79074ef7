"""Projects, and the keys that open them. Only a key's SHA-256 is stored."""

import hashlib
import logging
import re
import secrets
from collections.abc import Sequence

from sqlalchemy import exc, select
from sqlalchemy.orm import Session

from bayesd.errors import InputError, SetupError
from bayesd.platform.storage.database import Database, not_found
from bayesd.platform.storage.tables import KeyRow, ProjectRow, new_id

DEFAULT_PROJECT = "default"
TRUST_SECONDS = 1.0
"""How long an API process goes on trusting a key that it has looked up."""
OWN_NAME = "serve"
"""Marks the service's own key: BAYESD_API_KEY, or the one that `bayesd serve` keeps in a file."""

log = logging.getLogger(__name__)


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
    if name == OWN_NAME:
        raise InputError("reserved_name", f"The name '{OWN_NAME}' is kept for the service's own key.")
    with database.write() as session:
        known = session.scalar(select(KeyRow).where(KeyRow.digest == digest_of(secret)))
        return known or _insert(database, session, project, digest_of(secret), can_write, name)


def set_own_key(database: Database, secret: str) -> KeyRow:
    """Make this the service's own key, and end the one that it replaces. A revoked key stays revoked."""
    if not re.fullmatch(r"[!-~]+", secret):
        raise SetupError("bad_setting", "A key is printable ASCII with no spaces, as a header carries it.")
    try:
        return _set_own_key(database, digest_of(secret))
    except exc.IntegrityError:  # another API process, starting at the same moment, was first
        return _set_own_key(database, digest_of(secret))


def _set_own_key(database: Database, digest: str) -> KeyRow:
    in_default = select(KeyRow).join(ProjectRow).where(ProjectRow.name == DEFAULT_PROJECT, KeyRow.can_write)
    with database.write() as session:
        if unnamed := session.scalar(in_default.where(KeyRow.digest == digest, KeyRow.name.is_(None))):
            unnamed.name = OWN_NAME  # as `bayesd api` of 0.1.0 stored it
        others = in_default.where(
            KeyRow.name == OWN_NAME, KeyRow.revoked_at.is_(None), KeyRow.digest != digest
        )
        replaced = list(session.scalars(others.order_by(KeyRow.created_at)))
        key = session.scalar(select(KeyRow).where(KeyRow.digest == digest))
        if replaced:
            log.info("The service's own key has changed. The one before it no longer opens anything.")
        if key is None and replaced:  # its id, and what the operator has allowed it, carry over
            key = replaced.pop()
            key.digest = digest
        for each in replaced:  # their secrets are forgotten, so that the operator can go back to one
            each.digest, each.revoked_at = digest_of(new_secret()), session.scalar(select(database.now))
        return key or _insert(database, session, DEFAULT_PROJECT, digest, True, OWN_NAME)


def _insert(
    database: Database, session: Session, project: str, digest: str, can_write: bool, name: str | None
) -> KeyRow:
    owner = session.scalar(select(ProjectRow).where(ProjectRow.name == project))
    if owner is None:
        session.add(owner := ProjectRow(id=new_id("project"), name=project))
    key = KeyRow(
        id=new_id("key"),
        project_id=owner.id,
        created_at=session.scalar(select(database.now)),
        digest=digest,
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
