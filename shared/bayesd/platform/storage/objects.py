"""Stored objects, in a directory or in S3. A key holds its object's SHA-256, which every read checks."""

import contextlib
import hashlib
import logging
import os
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from obstore.exceptions import BaseError
from obstore.store import LocalStore

from bayesd.platform.refusals import StorageError, UnavailableError, disk_full
from bayesd.platform.settings import Settings
from bayesd.platform.storage import s3

PIECE_BYTES = 4 * 2**20

_NO_ROOM = ("No space left on device", "Disk quota exceeded", "507 Insufficient Storage")

log = logging.getLogger(__name__)


class ObjectStore:
    def __init__(self, settings: Settings) -> None:
        self._directory = settings.data_dir.absolute() / "objects"
        self._bucket = s3.Bucket(settings) if settings.s3_bucket else None
        self._store = self._bucket.store if self._bucket else LocalStore(self._directory, mkdir=True)

    def put(self, project_id: str, content: bytes | memoryview, suffix: str) -> str:
        """Store a new object, and give its key to keep in an `ObjectKey` column."""
        # The random part gives each row, and each attempt at a job, an object that no other can delete.
        key = f"{project_id}/{secrets.token_hex(8)}-{hashlib.sha256(content).hexdigest()}{suffix}"
        with _failures_named():
            if self._bucket:
                self._bucket.put(key, content)
            else:
                _write_durably(self._directory / key, content)
        return key

    def get(self, key: str) -> bytes:
        with _failures_named():
            content = self._store.get(key).bytes().to_bytes()
        _verify(key, hashlib.sha256(content).hexdigest())
        return content

    def size(self, key: str) -> int:
        with _failures_named():
            return self._store.head(key)["size"]

    def pieces(self, key: str) -> Iterator[bytes]:
        """An object without holding it whole. If it is damaged, its last piece never comes."""
        size, digest = self.size(key), hashlib.sha256()
        # A request for each piece, so that a slow reader keeps no connection to the store waiting.
        for start in range(0, size, PIECE_BYTES):
            with _failures_named():
                piece = self._store.get_range(key, start=start, end=min(size, start + PIECE_BYTES)).to_bytes()
            digest.update(piece)
            if start + PIECE_BYTES >= size:
                _verify(key, digest.hexdigest())
            yield piece

    def delete(self, keys: Sequence[str]) -> None:
        for key in keys:
            with _failures_named(), contextlib.suppress(FileNotFoundError):
                self._store.delete(key)

    def list(self, project_id: str) -> Iterator[tuple[str, float]]:
        """The key of each of a project's objects, and the time when it was written."""
        with _failures_named():
            for page in self._store.list(project_id, chunk_size=1000):
                yield from ((found["path"], found["last_modified"].timestamp()) for found in page)

    def try_writing(self) -> None:
        """Raise unless the store allows all that bayesd does. SeaweedFS makes the bucket at a write."""
        self.get(key := self.put("none", b"bayesd", ""))
        self.delete([key])
        self.check()

    def check(self) -> None:
        """Raise unless the store answers."""
        list(self.list("none"))


def checksum_of(key: str) -> str:
    return PurePosixPath(key).name.partition("-")[2][:64]


def _verify(key: str, checksum: str) -> None:
    if checksum != checksum_of(key):
        raise StorageError(
            "object_damaged",
            f"The stored object {key} does not match its checksum.",
            hint="Restore it from a backup.",
        )


def _write_durably(path: Path, content: bytes | memoryview) -> None:
    """obstore does not flush to disk, and a row must not outlive its object in a power cut."""
    path.parent.mkdir(exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        path.unlink(missing_ok=True)
        raise


@contextlib.contextmanager
def _failures_named() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise StorageError(
            "object_missing",
            "An object, or its bucket, is missing from the store.",
            hint="Check the storage settings, or restore it from a backup.",
        ) from None
    except (BaseError, OSError) as error:
        if any(sign in str(error) for sign in _NO_ROOM):
            raise disk_full("stored objects") from error
        log.warning("The object store failed: %s", s3.reason_in(str(error)))
        outage = UnavailableError("storage_unavailable", "The object store does not answer.")
        raise s3.refusal_in(str(error)) or outage from None
