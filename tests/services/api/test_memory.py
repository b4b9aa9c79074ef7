"""What large requests have freed goes back to the system."""

import gc
import subprocess
import sys
import weakref

import numpy as np

from bayesd_api.memory import MemoryReturn

EIGHT_THREADS_OF_20_MB = """
import threading, psutil
from bayesd_api.memory import MemoryReturn, share_one_arena

def hold(together=threading.Barrier(8)):
    held = bytearray(b"x") * (20 * 2**20)
    together.wait()

share_one_arena()
import pyarrow  # which starts a thread
bytearray(30 * 2**20)  # once it is freed, glibc takes smaller blocks from its arenas
before = psutil.Process().memory_info().rss
threads = [threading.Thread(target=hold) for _ in range(8)]
[each.start() for each in threads]
[each.join() for each in threads]
MemoryReturn()(None)
print((psutil.Process().memory_info().rss - before) / 2**20)
"""


def test_what_threads_have_freed_is_handed_back():
    assert float(subprocess.check_output([sys.executable, "-c", EIGHT_THREADS_OF_20_MB])) < 20


def test_a_large_array_in_a_cycle_is_freed():
    chore, cycle = MemoryReturn(), []
    chore(None)
    cycle += [cycle, np.ones(2**24)]
    array = weakref.ref(cycle[1])
    gc.collect()  # it is now old, as one that was cached would be
    del cycle
    chore(None)
    assert array() is None
