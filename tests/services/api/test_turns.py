"""The order in which projects and keys get the API's threads."""

import asyncio
import threading

from bayesd.platform.storage.tables import KeyRow
from bayesd_api.turns import Turns


def key(name, *, can_write=True):
    """Its project is its first letter."""
    return KeyRow(id=name, project_id=name[0], can_write=can_write)


def order_of(turns, keys):
    """The keys that got a place while none was given up, and all in the order in which they got one."""

    async def main():
        order, release = [], asyncio.Event()

        async def work(one):
            async with turns.take(one):
                order.append(one.id)
                await release.wait()

        tasks = [asyncio.create_task(work(one)) for one in keys]
        await asyncio.sleep(0)
        at_once = list(order)
        release.set()
        await asyncio.gather(*tasks)
        return at_once, order

    return asyncio.run(main())


def test_projects_take_turns_and_so_do_their_keys():
    _, order = order_of(Turns(1, 1), [*[key("a1")] * 5, key("a2"), key("b"), key("b")])
    assert order == ["a1", "a1", "b", "a2", "b", "a1", "a1", "a1"]


def test_a_project_leaves_places_for_others_and_read_only_keys_for_its_owner():
    readers = [key("a1", can_write=False), key("a2", can_write=False)] * 3
    at_once, _ = order_of(Turns(4, 2), [*readers, key("a3"), key("a3"), key("b")])
    assert at_once == ["a1", "a3", "b"]


def test_work_that_is_given_up_never_starts_or_else_keeps_its_place_until_it_ends():
    async def main():
        turns, release, ran = Turns(1, 1), threading.Event(), []
        running = asyncio.create_task(turns.run(key("a"), lambda: release.wait() and ran.append("running")))
        waiting = asyncio.create_task(turns.run(key("a"), lambda: ran.append("waiting")))
        last = asyncio.create_task(turns.run(key("b"), lambda: ran.append("last")))
        await asyncio.sleep(0.01)
        running.cancel()
        waiting.cancel()
        await asyncio.sleep(0.01)
        release.set()
        await last
        return ran

    assert asyncio.run(main()) == ["running", "last"]
