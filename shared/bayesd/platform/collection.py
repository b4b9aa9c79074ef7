"""Removes what crashes leave behind, and records that have served their time."""

import logging

from sqlalchemy import delete, exists, select

from bayesd.platform.fits import FIT
from bayesd.platform.queue import jobs
from bayesd.platform.services import Services
from bayesd.platform.storage.tables import (
    Base,
    DeliveryRow,
    IdempotencyRow,
    JobRow,
    NeedRow,
    ObjectKey,
    ProjectRow,
)

IDEMPOTENCY_SECONDS = 24 * 3600
ANSWER_SECONDS = 24 * 3600
DELIVERY_SECONDS = 30 * 24 * 3600

log = logging.getLogger(__name__)


def collect_objects(services: Services) -> None:
    """Delete old objects that no row names.

    Only this database's projects are looked at, so a wrong or empty database cannot empty a bucket.
    """
    tables = Base.metadata.tables.values()
    columns = [column for table in tables for column in table.columns if isinstance(column.type, ObjectKey)]
    with services.database.read() as session:
        before = (
            session.execute(select(services.database.now)).scalar_one() - services.settings.orphan_seconds
        )
        projects = session.scalars(select(ProjectRow.id)).all()
    for project_id in projects:
        orphans = {key for key, written in services.objects.list(project_id) if written < before}
        with services.database.read() as session:
            for column in columns if orphans else ():
                named = select(column).where(column.table.c.project_id == project_id)
                orphans.difference_update(session.scalars(named))
        if orphans:
            services.objects.delete(sorted(orphans))
            log.info("Collected %d orphaned objects.", len(orphans))


def forget_old_answers(services: Services) -> None:
    """Large answers, and those that are about no fit, unless they took sampling. They can be had again."""
    old = (JobRow.kind != FIT) & (JobRow.finished_at < services.database.now - ANSWER_SECONDS)
    had_parts = exists().where(NeedRow.job_id == JobRow.id)
    passing = (JobRow.owner_id.is_(None) | JobRow.artifact_key.is_not(None)) & ~had_parts
    with services.database.read() as session:
        found = session.execute(select(JobRow.project_id, JobRow.id).where(old, passing)).all()
    for project_id, job_id in found:
        with services.transaction(project_id) as transaction:
            if job := transaction.session.get(JobRow, job_id):
                jobs.remove(transaction, job)


def forget_old_records(services: Services) -> None:
    now = services.database.now
    with services.database.write() as session:
        session.execute(delete(IdempotencyRow).where(IdempotencyRow.created_at < now - IDEMPOTENCY_SECONDS))
        session.execute(delete(DeliveryRow).where(DeliveryRow.created_at < now - DELIVERY_SECONDS))
