"""The worker as `bayesd serve` starts it. Its standard output tells the parent how the start is going."""

import functools
import sys

from bayesd.errors import BayesdError
from bayesd.platform.logs import configure_logs
from bayesd.platform.services import Services
from bayesd.platform.settings import load_settings
from bayesd_worker.worker import run_worker

if __name__ == "__main__":
    say = functools.partial(print, flush=True)
    try:
        settings = load_settings()
        configure_logs(settings.log_level)
        run_worker(Services(settings), lambda: say("ready"))
    except BayesdError as error:
        say(error.detail, error.hint or "")
        sys.exit(1)
