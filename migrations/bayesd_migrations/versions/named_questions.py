"""Questions are stored under names of their own, in place of Python's import paths."""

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


def _name_questions() -> None:
    jobs = sa.table("jobs", sa.column("id"), sa.column("kind"), sa.column("request"))
    connection = op.get_bind()
    for job_id in connection.scalars(sa.select(jobs.c.id).where(jobs.c.kind == "question")).all():
        own = jobs.c.id == job_id
        old = json.loads(connection.execute(sa.select(jobs.c.request).where(own)).scalar_one())
        request = json.loads(old["request"])
        request.pop("plot", None)  # the LOO-PIT plot asked for its numbers with its own request
        new = {"name": _NAMES[old["function"].partition(":")[2]], "request": json.dumps(request)}
        connection.execute(jobs.update().where(own).values(request=json.dumps(new)))
