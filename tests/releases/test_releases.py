"""What a release stored opens whole, with the answers that it gave. tests/releases/record.py made it."""

import contextlib
import csv
import io
import json
import re
import sqlite3
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from alembic import command
from sqlalchemy import MetaData, Text, create_engine, select

from bayesd.platform.storage.database import Database
from bayesd.platform.storage.tables import JobRow
from bayesd.records import Record
from bayesd_migrations.upgrade import alembic_config
from tests.serving import serving

RELEASES = {"0.1.0": "0001"}
"""Each with its schema."""
PROSE = {"warnings", "notes", "message", "advice", "reason"}
"""Wording may change."""
SIMULATED = {"fit", "kfold", "bayes factors", "indices", "bars", "density", "statistics", "loo-pit"}
"""Waiting jobs that draw random numbers, which a later version may draw in another order."""


@pytest.fixture(
    scope="module", params=[(each, on) for each in RELEASES for on in ("sqlite", "postgres")], ids="-".join
)
def release(request, tmp_path_factory):
    (version, backend), directory, settings = request.param, tmp_path_factory.mktemp("release"), {}
    with tarfile.open(Path(__file__).parents[1] / f"releases/{version}.tar.xz") as archive:
        archive.extractall(directory, filter="data")
    if backend == "postgres":
        empty = request.getfixturevalue("deployment").with_new_database()
        copy_database(directory / "data/bayesd.sqlite", Database(empty), RELEASES[version])
        settings = {"database_url": empty.database_url}
    recorded = json.loads((directory / "answers.json").read_text())
    with serving(directory, **settings) as live, live.client(recorded["key"]) as api:
        yield SimpleNamespace(**recorded, api=api, services=live.services)


def copy_database(path, database, schema):
    source, tables = create_engine("sqlite://", creator=lambda: sqlite3.connect(path)), MetaData()
    tables.reflect(source)
    with source.connect() as old, database.write() as session:
        command.upgrade(alembic_config(session.connection()), schema)
        for table in tables.sorted_tables:
            if table.name != "alembic_version" and (rows := old.execute(select(table)).mappings().all()):
                session.execute(table.insert(), [dict(row) for row in rows])
    source.dispose()
    database.engine.dispose()


def differences(old, new, at=""):
    """A later answer may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - PROSE:
            yield from differences(old[key], new.get(key, "absent"), f"{at}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for position, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{at}[{position}]")
    elif new != (pytest.approx(old, rel=1e-6, abs=1e-9) if isinstance(old, float) else old):
        yield f"{at}: {old!r:.100} has become {new!r:.100}"


def body_of(api, response):
    while response.status_code == 202:
        response = api.get(response.headers["Location"])
    assert response.status_code == 200, (response.url, response.text)
    if response.headers["Content-Type"] == "application/json":
        return response.json()
    return list(csv.reader(io.StringIO(response.text)))


def test_stored_data_fits_and_schedules_give_the_same_answers(release):
    changed = []
    for each in release.answers:
        response = release.api.request(
            "GET" if each["body"] is None else "POST", each["path"], json=each["body"]
        )
        changed += differences(each["answer"], body_of(release.api, response), each["path"])
    assert changed == []


def test_waiting_jobs_are_done(release):
    old = {job["name"]: job["answer"] for job in release.waiting}
    new = {
        job["name"]: body_of(release.api, release.api.get(f"/v1/jobs/{job['id']}/result"))
        for job in release.waiting
    }
    assert [
        found for name in old.keys() - SIMULATED for found in differences(old[name], new[name], name)
    ] == []
    assert all(old[name].keys() <= new[name].keys() for name in SIMULATED)
    for before, now in zip(old["fit"]["parameters"], new["fit"]["parameters"], strict=True):
        assert now["name"] == before["name"]
        assert now["estimate"] == pytest.approx(before["estimate"], abs=0.2 * before["est_error"])
    assert new["kfold"]["elpd"] == pytest.approx(old["kfold"]["elpd"], abs=2)

    with release.services.database.read() as session:  # the job behind a plot has no recorded answer
        questions = session.scalars(select(JobRow.id).filter_by(kind="loo_pit")).all()
    assert [release.api.get(f"/v1/jobs/{job}").json()["status"] for job in questions] == ["succeeded"] * 2


def test_a_schedule_goes_on_with_new_rows(release):
    api = release.api
    (schedule,) = (each for each in api.get("/v1/schedules").json()["items"] if not each["paused"])
    options = {"filename": "new.csv", "change": "append"}
    added = api.post("/v1/datasets/trials/versions", content=release.new_rows, params=options)
    assert (added.json()["version"], added.json()["rows"]) == (3, 72), added.text
    run = api.get(f"/v1/schedules/{schedule['id']}/runs/3").json()
    assert (run["status"], run["rows_used"]) == ("succeeded", 72), run
    history = api.get(f"/v1/schedules/{schedule['id']}/history", params={"name": "x > 0"}).json()
    assert [row["run"] for row in history["results"]] == [1, 2, 3]


def test_nothing_stored_names_a_module_or_a_class(release):
    def subclasses(kind):
        return {name for each in kind.__subclasses__() for name in (each.__name__, *subclasses(each))}

    classes = "|".join(name for name in subclasses(Record) if name.isalpha())  # R2 is a class of prior too
    code = re.compile(rf'bayesd(_[a-z]+)?\.[a-z_]+[.:]|"({classes})\\*"'.encode())
    stored, tables = [], MetaData()
    with release.services.database.read() as session:
        tables.reflect(session.connection())
        for column in (each for table in tables.sorted_tables for each in table.columns):
            if isinstance(column.type, Text):
                stored += [text.encode() for text in session.scalars(select(column)) if text]
    for path in (release.services.settings.data_dir / "objects").glob("*/*"):
        with contextlib.suppress(FileNotFoundError):
            stored.append(path.read_bytes())
    assert len(stored) > 1000
    assert {found[0] for each in stored for found in code.finditer(each)} == set()
