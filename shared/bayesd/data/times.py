"""Dates and date-times as R holds them: the days, or the seconds, since 1970 began."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from bayesd.data.labels import number_label
from bayesd.records import Record

DAY_SECONDS = 86_400

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class TimeScale(Record):
    """What makes a column's numbers dates or date-times."""

    type: Literal["date", "datetime"]
    zone: str | None = None
    """In which date-times are written: a name such as `Europe/Berlin`, or an offset. Null counts as UTC."""

    def label(self, value: float) -> str:
        """`2024-01-31` or `2024-01-31 09:30:00`."""
        with suppress(OverflowError, ValueError):
            if self.type == "date":
                return (_EPOCH + timedelta(days=value)).date().isoformat()
            moment = (_EPOCH + timedelta(seconds=value)).astimezone(time_zone(self.zone))
            # When clocks go back an hour comes twice, and only the offset tells the second from the first.
            return (moment if moment.fold else moment.replace(tzinfo=None)).isoformat(" ")
        return number_label(value)

    def value(self, label: str) -> float:
        """Raises ValueError unless the label is in ISO 8601 form."""
        if self.type == "date":
            return float((date.fromisoformat(label) - _EPOCH.date()).days)
        moment = datetime.fromisoformat(label)
        return moment.replace(tzinfo=moment.tzinfo or time_zone(self.zone)).timestamp()


DATES = TimeScale(type="date")


def time_zone(name: str | None) -> tzinfo:
    """Raises KeyError or ValueError for a name that is no zone's."""
    if name is None:
        return UTC
    return (datetime.strptime(name, "%z").tzinfo or UTC) if name.startswith(("+", "-")) else ZoneInfo(name)
