"""Large uploads are worked on by a helper process, which gives the same and stops when its client leaves."""

import contextlib
import http.client
import io
import json
import tempfile
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest

from bayesd.data.options import Declaration, ReadOptions
from bayesd.platform import dataset_views, datasets, isolated_reading, uploads
from bayesd.platform.drafting import NewRows, Order, write_draft
from bayesd.schemas.datasets import LaterUpload
from tests.serving import eventually, upload


def binary(values):
    head = json.dumps({"rows": len(values), "columns": ["x", "y"]})
    return f"{head}\n".encode() + np.concatenate([values % 7, values / 3]).tobytes()


def helpers(service):
    found = []
    for child in psutil.Process(service.pid).children():
        with contextlib.suppress(psutil.Error):
            found += [child] * ("bayesd.platform.isolated_reading" in child.cmdline())
    return found


@pytest.mark.parametrize("services", ["sqlite"], indirect=True)
def test_a_helper_appends_and_declares_as_one_upload_would(services, new_project, monkeypatch):
    def commit(step):
        with services.transaction(project) as transaction:
            return step(transaction)

    def file(values, **options):
        content = tempfile.TemporaryFile()  # noqa: SIM115
        return uploads.UploadedFile(content, content.write(binary(values)), "a.bin", ReadOptions(**options))

    project, values, columns = new_project(), np.arange(1000), {"x": Declaration(type="ordered")}
    monkeypatch.setattr(datasets, "CHUNK_BYTES", 1000)
    whole = uploads.create_dataset(services, file(values, columns=columns), None, commit)
    dataset, _ = uploads.create_dataset(services, file(values[:900]), None, commit)
    monkeypatch.setattr(isolated_reading, "SMALL_STORED_BYTES", 0)
    uploads.add_version(services, project, dataset, file(values[900:]), LaterUpload(change="append"), commit)
    changed = uploads.declare(services, project, dataset, columns, commit)
    found, expected = (dataset_views.describe(services, project, *each) for each in (changed, whole))
    assert (found.digest, found.columns) == (expected.digest, expected.columns)


def test_an_upload_whose_client_leaves_is_stopped(service):
    key, content = service.new_key(), binary(np.arange(200_000))
    with contextlib.closing(http.client.HTTPConnection(urlsplit(service.url).netloc)) as connection:
        connection.request("POST", "/v1/datasets?filename=a.bin", content, {"Authorization": f"Bearer {key}"})
        (helper,) = eventually(lambda: helpers(service))
        helper.suspend()  # so that only being stopped can end it
    eventually(lambda: not helper.is_running())
    api = service.client(key)
    kept = upload(api, content, filename="a.bin")
    assert [each["id"] for each in api.get("/v1/datasets").json()["items"]] == [kept]


def test_the_description_of_much_text_stays_small():
    rows = (",".join([f"{'text' * 250}{row}"] * 20) for row in range(400))
    file = io.BytesIO("\n".join([",".join(f"x{at}" for at in range(20)), *rows]).encode())
    order = Order(new=NewRows(filename="a.csv", options=ReadOptions()), options=ReadOptions())
    description = write_draft(order, file, io.BytesIO(), io.BytesIO()).description
    first, *_, last = json.loads(description)["columns"]
    assert (len(first["levels"]), last["levels"], last["level_count"]) == (400, [], 400)
    assert len(description) < 4_100_000
