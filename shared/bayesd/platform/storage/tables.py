"""The database's tables. Times are seconds since 1970 on the database's clock."""

import secrets
from typing import ClassVar

from sqlalchemy import (
    BigInteger,
    Double,
    Enum,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from bayesd.schemas.jobs import JobStatus

Json = str
"""JSON, kept as text: PostgreSQL's JSONB would reorder keys and refuse an escaped NUL."""


class ObjectKey(TypeDecorator[str]):
    """The key of a stored object. An object that no column of this type names is collected."""

    impl = Text
    cache_ok = True


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        str: Text,
        float: Double,
        JobStatus: Enum(JobStatus, native_enum=False, values_callable=lambda kind: list(map(str, kind))),
    }


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(10)}"


class ProjectRow(Base):
    __tablename__ = "projects"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    served_at: Mapped[float] = mapped_column(default=0)
    """When a worker last took one of its jobs: projects take turns."""


class Owned(Base):
    """A row that one project owns, and no other can see."""

    __abstract__ = True
    noun: ClassVar[str]

    id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    project_id: Mapped[str] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"), sort_order=-1)
    created_at: Mapped[float] = mapped_column(sort_order=-1)


def newest_first(*leading: str) -> Index:
    """The index that a paged list reads."""
    return Index(None, *leading, "created_at", "id")


class KeyRow(Owned):
    __tablename__ = "keys"
    noun = "key"

    digest: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str | None]
    can_write: Mapped[bool]
    can_run_stan: Mapped[bool] = mapped_column(default=False)
    revoked_at: Mapped[float | None]


class IdempotencyRow(Owned):
    """What a request with an Idempotency-Key created. Its id is a digest of the project and the key."""

    __tablename__ = "idempotency_keys"
    __table_args__ = (Index(None, "created_at"),)

    request_digest: Mapped[str]
    resource_id: Mapped[str]


class DatasetRow(Owned):
    __tablename__ = "datasets"
    __table_args__ = (newest_first("project_id"), UniqueConstraint("project_id", "name"))
    noun = "data set"

    name: Mapped[str | None]
    latest_version: Mapped[int]


class VersionRow(Base):
    """One version of a data set. It never changes."""

    __tablename__ = "dataset_versions"

    dataset_id: Mapped[str] = mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"), primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[float]
    rows: Mapped[int]
    digest: Mapped[str]
    content_id: Mapped[str] = mapped_column(index=True)
    filename: Mapped[str]
    bytes: Mapped[int] = mapped_column(BigInteger)
    change: Mapped[str]
    description: Mapped[Json]


class ChunkRow(Base):
    """Part of a column. It has no foreign key: it is committed before its version, in a short transaction."""

    __tablename__ = "dataset_chunks"

    content_id: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    part: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[float]
    data: Mapped[bytes]


class ModelRow(Owned):
    __tablename__ = "models"
    __table_args__ = (newest_first("project_id"),)
    noun = "model"

    spec: Mapped[Json]


class BatchRow(Owned):
    __tablename__ = "batches"
    noun = "batch"

    fit_ids: Mapped[Json]


class JobRow(Owned):
    """Change its status only through `bayesd.platform.queue.jobs` and `bayesd.platform.queue.leases`."""

    __tablename__ = "jobs"
    __table_args__ = (
        newest_first("project_id", "kind"),
        newest_first("project_id", "name"),
        newest_first("project_id", "is_part"),
        Index(None, "reader_id", "status"),
        newest_first("dataset_id"),
        Index(None, "status", "project_id", "due"),
        UniqueConstraint("project_id", "cache_key"),
        ForeignKeyConstraint(
            ["dataset_id", "dataset_version"], ["dataset_versions.dataset_id", "dataset_versions.version"]
        ),
    )
    noun = "fit or job"

    kind: Mapped[str]
    status: Mapped[JobStatus]
    name: Mapped[str | None]
    request: Mapped[Json]
    cache_key: Mapped[str | None]
    dataset_id: Mapped[str | None]
    dataset_version: Mapped[int | None]
    owner_id: Mapped[str | None] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    """The job that this one is a part or an analysis of, and is deleted with."""
    is_part: Mapped[bool]
    """Nobody asked for it: it runs only for the jobs that need it."""
    reader_id: Mapped[str | None]
    """The read-only key whose allowance it counts against, and which may cancel it."""
    requests: Mapped[int] = mapped_column(default=0, server_default="1")
    """How many asked for it, less those that left before they were answered."""
    plan: Mapped[Json | None] = mapped_column(deferred=True)
    """Of a fit that has not ended, if its model was planned when it was submitted."""

    unmet_needs: Mapped[int]
    due: Mapped[float]
    """Orders a project's queue: submission time plus expected run time, so short jobs go first."""
    short: Mapped[bool]
    attempt: Mapped[int] = mapped_column(default=0)
    """Raised by each claim. A worker's writes count only while it holds the latest."""
    lost_workers: Mapped[int] = mapped_column(default=0)
    lease_until: Mapped[float | None]
    progress: Mapped[Json | None]
    started_at: Mapped[float | None]
    finished_at: Mapped[float | None]

    error: Mapped[Json | None]
    converged: Mapped[bool | None]
    artifact_key: Mapped[str | None] = mapped_column(ObjectKey)
    result: Mapped[Json | None] = mapped_column(deferred=True)
    """Loaded only with the `whole` row: otherwise use `jobs.result_of`."""


class ProgramRow(Base):
    """The Stan program and the data of a fit, apart from its job, which is read and written often."""

    __tablename__ = "programs"

    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    source: Mapped[str]
    data: Mapped[Json]


class NeedRow(Base):
    """A job that cannot start until another has succeeded."""

    __tablename__ = "job_needs"

    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    needed_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)


class ScheduleRow(Owned):
    __tablename__ = "schedules"
    __table_args__ = (newest_first("project_id"),)
    noun = "schedule"

    dataset_id: Mapped[str] = mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"), index=True)
    analysis: Mapped[Json]
    paused: Mapped[bool] = mapped_column(default=False)
    next_run_at: Mapped[float | None] = mapped_column(index=True)
    runs: Mapped[int] = mapped_column(default=0)
    probabilities: Mapped[Json] = mapped_column(default="{}")
    """The last known posterior probability of each hypothesis."""


class RunRow(Owned):
    """One run of a schedule. It outlives its jobs, so it has no foreign key to them."""

    __tablename__ = "schedule_runs"
    __table_args__ = (
        newest_first("schedule_id"),
        UniqueConstraint("schedule_id", "number"),
        Index(None, "finished_at", "schedule_id", "number"),
    )
    noun = "run"

    schedule_id: Mapped[str] = mapped_column(ForeignKey("schedules.id", ondelete="CASCADE"))
    number: Mapped[int]
    trigger: Mapped[str]
    status: Mapped[str]
    version: Mapped[int]
    fit_id: Mapped[str | None]
    job_id: Mapped[str | None]
    finished_at: Mapped[float | None]
    outcome: Mapped[Json | None]
    findings: Mapped[Json | None] = mapped_column(deferred=True)


class WebhookRow(Owned):
    __tablename__ = "webhooks"
    __table_args__ = (newest_first("project_id"),)
    noun = "webhook"

    url: Mapped[str]
    events: Mapped[Json]
    secret: Mapped[str]
    disabled_at: Mapped[float | None]
    """When its receiver answered 410."""
    paused_until: Mapped[float | None]
    """Its receiver asked to be sent nothing before this."""


class DeliveryRow(Owned):
    """The outbox: an event for a webhook, written in the transaction that made it true."""

    __tablename__ = "deliveries"
    __table_args__ = (newest_first("webhook_id"),)
    noun = "delivery"

    webhook_id: Mapped[str] = mapped_column(ForeignKey("webhooks.id", ondelete="CASCADE"))
    event: Mapped[str]
    body: Mapped[Json]
    attempts: Mapped[int] = mapped_column(default=0)
    next_attempt_at: Mapped[float | None] = mapped_column(index=True)
    delivered_at: Mapped[float | None]
    last_error: Mapped[str | None]
