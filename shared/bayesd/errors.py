"""The service's kinds of error, with all that it takes to word one."""

from bayesd_common.errors import BayesdError, Place, in_series, listed, quoted, suggest

__all__ = [
    "BayesdError",
    "InputError",
    "LimitError",
    "Place",
    "SamplingError",
    "SetupError",
    "in_series",
    "listed",
    "quoted",
    "suggest",
]


class InputError(BayesdError):
    """What the user sent cannot be used."""


class LimitError(InputError):
    """What the user sent is over a stated limit."""


class SamplingError(BayesdError):
    """A valid model could not be sampled. Trying again would end the same way."""


class SetupError(BayesdError):
    """The machine lacks something: a program, a setting, room on the disk."""
