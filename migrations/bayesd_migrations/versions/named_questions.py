"""A question's name is its job's kind, in place of Python's import paths. Jobs say who wants them."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_NAMES = {
    "predictions": "predictions",
    "residuals": "residuals",
    "bayes_r2": "r2",
    "loo": "loo",
    "waic": "waic",
    "density_check": "density_check",
    "statistics_check": "statistics_check",
    "bars_check": "bars_check",
    "loo_pit": "loo_pit",
    "sensitivity": "sensitivity",
}


def upgrade() -> None:
    _name_questions()
    op.execute("UPDATE jobs SET kind = 'comparison' WHERE kind = 'validated_comparison'")
    op.add_column("jobs", sa.Column("reader_id", sa.Text()))
    op.add_column("jobs", sa.Column("requests", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("jobs", sa.Column("plan", sa.Text()))
    op.add_column("webhooks", sa.Column("disabled_at", sa.Double()))
    op.add_column("webhooks", sa.Column("paused_until", sa.Double()))
    op.create_index("ix_jobs_reader_id_status", "jobs", ["reader_id", "status"])
    op.create_index(
        "ix_jobs_project_id_is_part_created_at_id", "jobs", ["project_id", "is_part", "created_at", "id"]
    )


def _name_questions() -> None:
    jobs = sa.table("jobs", sa.column("id"), sa.column("kind"), sa.column("request"))
    connection = op.get_bind()
    for job_id in connection.scalars(sa.select(jobs.c.id).where(jobs.c.kind == "question")).all():
        own = jobs.c.id == job_id
        old = json.loads(connection.execute(sa.select(jobs.c.request).where(own)).scalar_one())
        request = json.loads(old["request"])
        request.pop("plot", None)  # the LOO-PIT plot asked for its numbers with its own request
        kind = _NAMES[old["function"].partition(":")[2]]
        connection.execute(jobs.update().where(own).values(kind=kind, request=json.dumps(request)))
