"""The benchmark of isolation leaves out no operation."""

from bayesd_api.app import bare_app
from benchmarks.large_requests import FOLLOWED, OF_ONE_SIZE, REQUESTS


def test_every_operation_is_sent_two_sizes_or_takes_nothing_that_grows():
    operations = {
        each["operationId"]: each for path in bare_app().openapi()["paths"].values() for each in path.values()
    }
    assert sorted(operations) == sorted([*REQUESTS, *FOLLOWED, *OF_ONE_SIZE])
    for name, requests in REQUESTS.items():
        assert len(requests) >= 2, name
        assert {each.body is not None for each in requests} == {"requestBody" in operations[name]}, name
