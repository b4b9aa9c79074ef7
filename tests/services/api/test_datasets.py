"""Data sets over HTTP."""

import csv
import gzip
import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sqlalchemy import func, select

from bayesd.data.export import export
from bayesd.data.limits import MAX_FILE_BYTES
from bayesd.platform import datasets
from bayesd.platform.storage.tables import ChunkRow, VersionRow
from tests.data.files import values, workbook
from tests.serving import upload

TRIALS = "subject,group,dose,rt\n007,a,low,500\n007,a,high,NA\n012,b,low,620.5\n012,b,low,700\n"
DOSE = json.dumps({"dose": {"type": "ordered", "levels": ["low", "high"]}})


def add(api, dataset, text, change="append", **options):
    return api.post(f"/v1/datasets/{dataset}/versions", content=text, params={"change": change, **options})


def column(api, dataset, name, **params):
    return [row[name] for row in api.get(f"/v1/datasets/{dataset}/rows", params=params).json()["rows"]]


def test_an_option_that_a_request_lacks_is_refused_and_not_ignored(api):
    dataset = upload(api, "y\n1\n")
    second = add(api, dataset, "y\n2\n").headers["Location"]
    assert api.delete(second).json()["detail"] == "There is no field 'version'."
    assert "'version'" in api.get(f"/v1/datasets/{dataset}/rows?verison=1").json()["hint"]
    assert column(api, dataset, "y") == [1, 2]


def unnamed_chunks(service):
    named = select(VersionRow.content_id)
    with service.services.database.read() as session:
        return session.scalar(select(func.count()).where(ChunkRow.content_id.not_in(named)))


def test_an_upload_describes_its_columns(api):
    response = api.post("/v1/datasets", files={"file": ("trials.csv", TRIALS)}, data={"columns": DOSE})
    assert response.status_code == 201
    dataset = response.json()
    assert (dataset["rows"], dataset["version"], dataset["filename"]) == (4, 1, "trials.csv")
    subject, _, dose, rt = dataset["columns"]
    assert (subject["type"], subject["levels"]) == ("factor", ["007", "012"])
    assert (dose["type"], dose["levels"], dose["counts"]) == ("ordered", ["low", "high"], [3, 1])
    assert (rt["type"], rt["missing"], rt["minimum"], rt["maximum"]) == ("numeric", 1, 500, 700)
    assert api.get(response.headers["location"]).json() == dataset


def test_the_same_data_has_the_same_digest_in_any_form(api):
    rows = list(csv.reader(io.StringIO(TRIALS)))
    forms = {
        "a.csv": TRIALS,
        "a.csv.gz": gzip.compress(TRIALS.replace(",", ";").replace(".", ",").encode("utf-16")),
        "a.xlsx": workbook(data=rows),
        "other.csv": TRIALS.replace("700", "701"),
    }
    ids = [upload(api, content, filename=name) for name, content in forms.items()]
    *same, other = (api.get(f"/v1/datasets/{each}").json()["digest"] for each in ids)
    assert len(set(same)) == 1
    assert other not in same


def test_a_column_of_several_chunks_comes_back_whole(api):
    numbers = np.random.default_rng(1).normal(size=700_000)
    files = {"file": ("large.parquet", export({"y": numbers}, "parquet"))}
    dataset = api.post("/v1/datasets", files=files).json()["id"]
    exported = api.get(f"/v1/datasets/{dataset}/export", params={"format": "parquet"}).content
    assert values(exported, "a.parquet")["y"] == numbers.tolist()


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"content": TRIALS, "params": {"delimeter": ";"}}, "'delimeter'"),
        ({"content": TRIALS, "params": {"columns": '{"dosis": {}}'}}, "Did you mean 'dose'"),
        ({"content": TRIALS, "params": {"columns": '{"dose": {"type": "text"}}'}}, "columns.dose.type"),
        ({"content": TRIALS, "params": {"name": "a/b"}}, "'name'"),
        ({"files": {"file": ("a.csv", TRIALS)}, "data": {"header_row": "first"}}, "'header_row'"),
        ({"files": {"data": ("a.csv", TRIALS)}}, "field 'file'"),
        ({"files": {"file": ("a.sav", TRIALS)}}, "'a.sav' cannot be read as spss"),
        ({}, "is empty"),
    ],
)
def test_a_bad_upload_names_its_cause(api, sent, cause):
    response = api.post("/v1/datasets", **sent)
    assert response.status_code == 422
    assert cause in response.text


def test_too_large_a_file_is_refused_before_it_is_sent(service, api):
    head = f"Host: x\r\nAuthorization: {api.headers['authorization']}\r\nContent-Length: {MAX_FILE_BYTES + 1}"
    with socket.create_connection((api.base_url.host, api.base_url.port), timeout=30) as connection:
        connection.sendall(f"POST /v1/datasets HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_lists_are_paged_and_projects_are_apart(service, api):
    theirs = upload(api, TRIALS, name="shared name")
    with service.client(service.new_key()) as own:
        assert own.get(f"/v1/datasets/{theirs}").status_code == 404
        assert own.get("/v1/datasets/shared name/rows").status_code == 404
        ids = [upload(own, TRIALS, name=name) for name in ("shared name", "b", "c")]
        first = own.get("/v1/datasets", params={"limit": 2}).json()
        second = own.get("/v1/datasets", params={"cursor": first["next"]}).json()
    assert [item["id"] for item in first["items"] + second["items"]] == ids[::-1]
    assert second["next"] is None


def test_a_repeated_request_makes_nothing_more(service, api):
    dataset = upload(api, TRIALS, name="repeated")
    assert api.post("/v1/datasets?name=repeated", content=TRIALS).json()["code"] == "name_taken"
    url, headers = f"/v1/datasets/{dataset}/versions?change=append", {"Idempotency-Key": "week 2"}
    first, again = (
        api.post(url, content=TRIALS.replace("700", "7"), headers=headers).json() for _ in range(2)
    )
    assert first == again
    assert (again["latest_version"], again["rows"]) == (2, 8)
    assert api.post(url, content=TRIALS.replace("500", "5"), headers=headers).status_code == 422


def test_versions_stay_as_they_were(api):
    upload(api, TRIALS, name="weekly", columns=DOSE, missing="-99")
    appended = add(api, "weekly", "rt;dose;group;subject\n-99;high;a;110\n1,5;high;a;110\n").json()
    assert appended["columns"][0]["levels"] == ["007", "012", "110"]
    assert appended["columns"][2]["levels"] == ["low", "high"]
    assert add(api, "weekly", "subject,rt\ns1,-99\n", "replace").json()["version"] == 3
    assert column(api, "weekly", "rt", version=1) == [500, None, 620.5, 700]
    assert column(api, "weekly", "rt", version=2, offset=3) == [700, None, 1.5]
    assert column(api, "weekly", "rt") == [None]
    page = api.get("/v1/datasets/weekly/versions?limit=2").json()
    assert [(item["change"], item["rows"]) for item in page["items"]] == [("replace", 1), ("append", 6)]
    assert api.get(f"/v1/datasets/weekly/versions?cursor={page['next']}").json()["items"][0]["version"] == 1
    assert api.get("/v1/datasets/weekly?version=4").status_code == 404


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("subject,group,dose,RT\n1,a,low,1\n", "lacks 'rt' and adds 'RT'"),
        ("subject,group,dose,rt\n1,a,low,slow\n", "row 1 has 'slow'"),
        ("subject,group,dose,rt\n1,a,mid,1\n", "'mid'"),
    ],
)
def test_rows_that_do_not_fit_change_nothing(api, more, cause):
    dataset = upload(api, TRIALS, columns=DOSE)
    assert cause in add(api, dataset, more).json()["detail"]
    assert api.get(f"/v1/datasets/{dataset}").json()["latest_version"] == 1


def test_simultaneous_appends_lose_no_row(api):
    dataset = upload(api, "g,y\na,0\n")
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda y: add(api, dataset, f"g,y\na,{y}\n").status_code, range(1, 9)))
    assert statuses == [201] * 8
    assert sorted(column(api, dataset, "y")) == list(range(9))


def test_deleting_and_collecting_leave_no_chunk(service, api, monkeypatch):
    dataset, kept = upload(api, TRIALS), upload(api, TRIALS)
    assert api.delete(f"/v1/datasets/{dataset}").status_code == 204
    assert api.get(f"/v1/datasets/{dataset}").status_code == 404
    assert unnamed_chunks(service) == 0
    size = datasets.CHUNK_BYTES
    datasets.ChunkWriter(service.services.database).write(0, io.BytesIO(bytes(size)), size)
    datasets.collect_chunks(service.services)
    assert unnamed_chunks(service) == 1  # its upload may still be running
    monkeypatch.setattr(datasets, "ORPHAN_SECONDS", -1)
    datasets.collect_chunks(service.services)
    assert unnamed_chunks(service) == 0
    assert column(api, kept, "group") == ["a", "a", "b", "b"]


def test_cross_tabulation_counts_empty_and_missing_cells(api):
    dataset = upload(api, TRIALS.replace("007,a,low", "007,a,"))
    found = api.get(f"/v1/datasets/{dataset}/crosstab?columns=group&columns=dose").json()["combinations"]
    assert [(*cell["levels"], cell["count"]) for cell in found] == [
        ("a", "high", 1),
        ("a", "low", 0),
        ("a", None, 1),
        ("b", "high", 0),
        ("b", "low", 2),
        ("b", None, 0),
    ]


def test_variation_within_and_between_groups(api):
    dataset = upload(api, "s,w,b,p,n\n1,a,x,a,1\n1,b,x,b,1\n2,a,y,a,1\n2,b,NA,a,1\n")
    found = api.get(f"/v1/datasets/{dataset}/variation?group=s").json()
    assert [each["varies"] for each in found["columns"]] == ["within", "between", "partly", "never"]


def test_exported_text_stays_text_in_a_spreadsheet(api):
    dataset = upload(api, "=name,y\n=1+1,-1.5\n@SUM(A1),2\n-2+3,3\n-4,4\n")
    rows = list(csv.reader(io.StringIO(api.get(f"/v1/datasets/{dataset}/export").text)))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "'@SUM(A1)", "'-2+3", "-4"]
    assert rows[1][1] == "-1.5"
