"""Saved analyses over HTTP, with real fits."""

import json
import os
import signal
from datetime import datetime

import numpy as np
import pytest
from sqlalchemy import select, update

from bayesd.platform.schedules.run_changes import crossings
from bayesd.platform.schedules.schedules import next_time
from bayesd.platform.storage.tables import DeliveryRow, ScheduleRow
from bayesd.schemas.schedules import Watch
from tests.serving import eventually, serving, upload

MODEL = {"formula": "y ~ x + g"}
WATCH = [{"hypothesis": "x > 0", "threshold": 0.95}]


def simulated(slope, groups="bc", centre=0):
    rng = np.random.default_rng(7)
    x = rng.normal(size=60)
    y = centre + slope * x + rng.normal(scale=0.3, size=60)
    return "y,x,g\n" + "".join(f"{y[at]:.3f},{x[at]:.3f},{groups[at % len(groups)]}\n" for at in range(60))


def save(api, dataset, **fields):
    response = api.post("/v1/schedules", json={"dataset": dataset, "model": MODEL, **fields})
    assert response.status_code == 201, response.text
    return response.headers["location"]


def replace(api, dataset, text):
    api.post(f"/v1/datasets/{dataset}/versions?change=replace", content=text).raise_for_status()


def ended(api, schedule, number):
    return eventually(
        lambda: (run := api.get(f"{schedule}/runs/{number}").json())["finished_at"] and run, 500
    )


def triggers(api, schedule):
    return [run["trigger"] for run in api.get(f"{schedule}/runs").json()["items"]][::-1]


def flags(run):
    return {flag["code"]: flag["message"] for flag in run["flags"]}


def listen(api, events=("run.succeeded", "run.failed", "run.threshold_crossed")):
    """A webhook that points at the service itself. The tests read its outbox."""
    hook = {"url": str(api.base_url.join("/health/live")), "events": events}
    return api.post("/v1/webhooks", json=hook).raise_for_status().json()["id"]


def sent(service, webhook):
    bodies = (
        select(DeliveryRow.body)
        .filter_by(webhook_id=webhook)
        .order_by(DeliveryRow.created_at, DeliveryRow.event)
    )
    with service.services.database.read() as session:
        return [json.loads(body) for body in session.scalars(bodies)]


@pytest.fixture(scope="module")
def study(service):
    """Data whose slope turns positive, that is saved again, and that loses a level and then a column."""
    api = service.client(service.new_key())
    dataset, webhook = upload(api, simulated(-1)), listen(api)
    effects = {"groups": {"variables": ["g"], "contrasts": "pairwise"}}
    schedule = save(api, dataset, name="weekly", hypotheses=["gc = 0"], watch=WATCH, effects=effects)
    later = simulated(1, "abc", centre=10)
    for text in (later, later.replace(",", "\t"), simulated(-1, "ab", centre=10), "y,g\n1,a\n"):
        replace(api, dataset, text)
    return api, schedule, [ended(api, schedule, number) for number in range(1, 6)], webhook


def test_each_version_gets_one_run_and_unchanged_data_no_fit(study):
    api, schedule, runs, _ = study
    assert triggers(api, schedule) == ["created", *["version"] * 4]
    assert [run["version"] for run in runs] == [1, 2, 3, 4, 5]
    assert [run["status"] for run in runs] == ["succeeded", "succeeded", "unchanged", "failed", "failed"]
    assert runs[2]["fit"] == runs[1]["fit"]
    assert [fit["version"] for fit in api.get("/v1/fits").json()["items"]] == [4, 2, 1]
    assert api.get(schedule).json()["last_run"] == runs[-1]


def test_flags_name_what_changed(study):
    first, second, unchanged, fourth, _ = study[2]
    assert first["flags"] == unchanged["flags"] == []
    assert flags(second).keys() == {"new_levels", "changed_prior", "threshold_crossed"}
    assert flags(second)["new_levels"] == "'g' has new levels: 'a'."
    assert "Intercept from student_t(3, " in flags(second)["changed_prior"]
    assert flags(fourth)["vanished_levels"] == "'g' no longer has 'c'."


def test_a_new_first_level_does_not_move_the_reference(study):
    api, schedule, *_ = study
    names = {row["name"] for row in api.get(f"{schedule}/history?kind=parameter").json()["results"]}
    assert {name for name in names if name.startswith("b_g")} == {"b_gc", "b_ga"}


@pytest.mark.parametrize("fixed", [True, False])
def test_the_history_is_in_one_unit_or_says_that_it_is_not(api, fixed):
    noise, x = np.random.default_rng(3).normal(size=(2, 120)) * [np.full(120, 0.1), np.repeat([1, 4], 60)]
    lines = ["y,x\n", *(f"{each + error},{each}\n" for each, error in zip(x, noise, strict=True))]
    dataset = upload(api, "".join(lines[:61]))
    schedule = save(
        api, dataset, model={"formula": "y ~ scale(x)"}, **{} if fixed else {"fixed_units": False}
    )
    replace(api, dataset, "".join(lines))
    run = ended(api, schedule, 2)
    slopes = [row["estimate"] for row in api.get(f"{schedule}/history?name=b_scalex").json()["results"]]
    assert slopes == pytest.approx([x[:60].std(ddof=1), x[: 60 if fixed else 120].std(ddof=1)], abs=0.05)
    assert ("changed_definition" in flags(run)) != fixed
    (found,) = api.post(f"/v1/fits/{run['fit']}/marginal-means", json={"slope": "x"}).json()["means"]
    assert found["estimate"] == pytest.approx(1, abs=0.02)


def test_a_failure_names_its_cause(study):
    *_, question_failed, model_failed = study[2]
    assert "'gc'" in question_failed["error"]["detail"]
    assert (model_failed["error"]["code"], model_failed["fit"]) == ("unknown_column", None)


def test_the_history_follows_each_estimate(study):
    api, schedule, runs, _ = study

    def history(**params):
        return api.get(f"{schedule}/history", params=params).json()["results"]

    slopes = history(name="b_x")
    assert [row["run"] for row in slopes] == [1, 2, 4]
    assert [row["estimate"] for row in slopes] == pytest.approx([-1, 1, -1], abs=0.15)
    summary = api.get(f"/v1/fits/{runs[1]['fit']}/summary").json()["parameters"]
    assert slopes[1]["lower"] == next(row["lower"] for row in summary if row["name"] == "b_x")
    assert [row["post_prob"] for row in history(name="x > 0")] == [0, 1, 0]
    assert [row["name"] for row in history(kind="effect", runs=1)] == [
        "groups: g = a",
        "groups: g = b",
        "groups: a - b",
    ]


def test_webhooks_hear_of_failures_and_crossings_once(service, study):
    events = sent(service, study[3])
    assert [(event["type"], event["data"].get("direction")) for event in events] == [
        ("run.succeeded", None),
        ("run.succeeded", None),
        ("run.threshold_crossed", "above"),
        ("run.failed", None),
        ("run.threshold_crossed", "below"),
        ("run.failed", None),
    ]
    assert events[2]["data"].items() >= {"name": "weekly", "run": 2, "previous": 0, "post_prob": 1}.items()


def test_cron_pausing_and_deleting(service, api):
    dataset = upload(api, simulated(1))
    schedule = save(api, dataset, cron="0 6 29 2 *", timezone="Asia/Tokyo")
    fit = ended(api, schedule, 1)["fit"]
    planned = api.get(schedule).json()["next_run_at"]
    assert planned.endswith("-02-28T21:00:00Z")

    replace(api, dataset, simulated(1))  # which a schedule with cron does not follow by default
    with service.services.database.write() as session:
        session.execute(update(ScheduleRow).filter_by(dataset_id=dataset).values(next_run_at=1))
    eventually(lambda: triggers(api, schedule) == ["created", "cron"])
    assert (ended(api, schedule, 2)["version"], api.get(schedule).json()["next_run_at"]) == (2, planned)

    assert api.post(f"{schedule}/pause").json()["next_run_at"] is None
    manual = api.post(f"{schedule}/runs")
    assert (manual.status_code, manual.json()["status"]) == (200, "unchanged")
    assert api.post(f"{schedule}/resume").json()["next_run_at"] == planned

    api.delete(f"/v1/fits/{fit}").raise_for_status()
    assert len(api.get(f"{schedule}/history?name=b_x").json()["results"]) == 1
    assert api.delete(f"/v1/datasets/{dataset}").json()["code"] == "dataset_in_use"
    assert api.delete(f"/v1/datasets/{dataset}?with_fits=true").status_code == 204
    assert api.get(schedule).status_code == 404


def test_resuming_takes_up_the_latest_version(api):
    dataset = upload(api, simulated(1))
    schedule = save(api, dataset)
    api.post(f"{schedule}/pause")
    for _ in range(2):
        replace(api, dataset, simulated(1))
    for _ in range(2):
        api.post(f"{schedule}/resume")
    assert (ended(api, schedule, 2)["version"], triggers(api, schedule)) == (3, ["created", "version"])
    assert api.delete(schedule).status_code == 204
    assert api.delete(f"/v1/datasets/{dataset}").json()["code"] == "dataset_in_use"
    assert api.delete(f"/v1/datasets/{dataset}?with_fits=true").status_code == 204


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"cron": "0 25 * * *"}, "Bad hour"),
        ({"cron": "* * * * * *"}, "number of fields"),
        ({"cron": "0 0 31 2 *"}, "day-of-month"),
        ({"timezone": "Europe/Berlim"}, "Did you mean 'Europe/Berlin'"),
        ({"hypotheses": ["xx > 0"]}, "no parameter 'xx'"),
        ({"watch": [{"hypothesis": "x >", "threshold": 0.9}]}, "x >"),
        ({"model": {"formula": "y ~ z"}}, "no column 'z'"),
    ],
)
def test_a_schedule_that_cannot_work_is_refused(api, fields, cause):
    response = api.post(
        "/v1/schedules", json={"dataset": upload(api, simulated(1)), "model": MODEL, **fields}
    )
    assert response.status_code == 422
    assert cause in response.text


def test_a_service_that_is_killed_neither_loses_nor_doubles_a_run(tmp_path):
    with serving(tmp_path, lease_seconds=3, webhook_networks="127.0.0.1/32") as first, first.client() as api:
        dataset = upload(api, simulated(-1))
        webhook = listen(api, ["run.threshold_crossed"])
        schedule = save(api, dataset, watch=WATCH)
        replace(api, dataset, simulated(1))
        os.kill(first.pid, signal.SIGKILL)
    with serving(tmp_path, lease_seconds=3, api_key=first.key) as second, second.client() as api:
        assert [ended(api, schedule, number)["status"] for number in (1, 2)] == ["succeeded"] * 2
        assert triggers(api, schedule) == ["created", "version"]
        assert len(api.get("/v1/fits").json()["items"]) == 2
        assert [event["data"]["run"] for event in sent(second, webhook)] == [2]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("2026-03-28T02:30+01:00", "2026-03-29T03:00+02:00"),  # 02:30 does not exist that night
        ("2026-10-24T02:30+02:00", "2026-10-25T02:30+02:00"),
        ("2026-10-25T02:30+02:00", "2026-10-26T02:30+01:00"),  # and here it comes twice
        ("2026-10-25T02:10+01:00", "2026-10-26T02:30+01:00"),
    ],
)
def test_a_daily_time_comes_once_when_the_clocks_change(after, expected):
    found = next_time("30 2 * * *", "Europe/Berlin", datetime.fromisoformat(after).timestamp())
    assert found == datetime.fromisoformat(expected).timestamp()


@pytest.mark.parametrize(
    ("previous", "now", "directions"),
    [(None, 0.95, ["above"]), (None, 0.5, []), (0.96, 0.99, []), (0.96, 0.94, ["below"]), (0.96, None, [])],
)
def test_crossing_a_threshold(previous, now, directions):
    known, found = ({} if share is None else {"x > 0": share} for share in (previous, now))
    assert [each.direction for each in crossings([Watch(**WATCH[0])], known, found)] == directions
