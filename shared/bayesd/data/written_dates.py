"""Dates and date-times in text. A spelling is taken only if the column leaves no doubt about it."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesd.arrays import Floats
from bayesd.data.numerals import matches
from bayesd.data.times import DATES, DAY_SECONDS, TimeScale
from bayesd.errors import InputError

_OFFSET = r"Z|[+-]\d\d(?::?\d\d)?"
_CLOCK = r"(?:[ T]|, )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: [AP]M)?"
_ISO = rf"\d{{4}}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:{_OFFSET})?)?"
_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# A year of two digits needs slashes or a month's name, since 1.2.10 is as likely the number of an item.
_FORMATS = {
    r"\d{4}/\d\d?/\d\d?": ("%Y/%m/%d",),
    r"\d\d?\.\d\d?\.\d{4}": ("%d.%m.%Y",),
    r"\d\d?/\d\d?/\d{4}": ("%d/%m/%Y", "%m/%d/%Y"),
    r"\d\d?/\d\d?/\d\d": ("%d/%m/%y", "%m/%d/%y"),
    r"\d\d?-\d\d?-\d{4}": ("%d-%m-%Y", "%m-%d-%Y"),
    rf"\d\d?-{_MONTH}-\d{{4}}": ("%d-%b-%Y",),
    rf"\d\d?-{_MONTH}-\d\d": ("%d-%b-%y",),
    rf"\d\d?{_MONTH}\d{{4}}": ("%d%b%Y",),
    rf"\d\d? {_MONTH}[a-z]* \d{{4}}": ("%d %b %Y", "%d %B %Y"),
    rf"{_MONTH}[a-z]* \d\d?, \d{{4}}": ("%b %d, %Y", "%B %d, %Y"),
}
_SAMPLE = 50


@dataclass(frozen=True)
class WrittenDates:
    values: Floats  # NaN where a text is no date
    scale: TimeScale
    format: str | None = None  # for strptime; None for ISO 8601
    rival: str | None = None  # a format that fits as well, and gives other dates


def read_dates(texts: pa.Array, declared_format: str | None) -> WrittenDates | None:
    """None unless most of the texts are dates."""
    if declared_format and not np.isnan((found := _parse(texts, declared_format)).values).all():
        return found
    sample = texts[:: 1 + len(texts) // _SAMPLE].to_pylist()
    if 2 * sum(bool(re.fullmatch(_ISO, text)) for text in sample) > len(sample):
        return _parse_iso(texts, sample)
    for shape, formats in _FORMATS.items():
        fitting = [each for text in sample if (each := re.fullmatch(f"{shape}({_CLOCK})?", text))]
        if 2 * len(fitting) > len(sample):
            clock = _clock_format(max((each[1] or "" for each in fitting), key=len))
            return _best([_parse(texts, each + clock) for each in formats])
    return None


def _clock_format(clock: str) -> str:
    if not clock:
        return ""
    half_days = clock.endswith("M")
    parts = [re.split(r"\d", clock)[0], "%I:%M" if half_days else "%H:%M"]
    return "".join([*parts, ":%S" * (clock.count(":") > 1), ".%f" * ("." in clock), " %p" * half_days])


def _best(readings: list[WrittenDates]) -> WrittenDates | None:
    best, *others = sorted(readings, key=lambda each: int(np.isnan(each.values).sum()))
    unread = np.isnan(best.values)
    if 2 * unread.sum() >= len(unread):
        return None
    for other in others:
        # A slip such as 31/31/2024 fits neither order, but one that fits only the other casts doubt on all.
        contradicts = (unread & ~np.isnan(other.values)).any()
        fits = np.array_equal(unread, np.isnan(other.values))
        if contradicts or (fits and not np.array_equal(best.values, other.values, equal_nan=True)):
            return WrittenDates(best.values, best.scale, best.format, other.format)
    return best


def _parse_iso(texts: pa.Array, sample: list[str]) -> WrittenDates:
    offsets = (re.search(rf":\d\d(?:\.\d+)?({_OFFSET})$", text) for text in sample)
    zone = next((_zone_of(found[1]) for found in offsets if found), None)
    timed = pc.max(pc.binary_length(texts)).as_py() > 10 and matches(texts, r"\d{4}-.*\d:\d\d.*").any()
    scale = TimeScale(type="datetime", zone=zone) if timed else DATES
    with suppress(pa.ArrowInvalid):
        seconds = texts.cast(pa.timestamp("us", zone)).cast(pa.int64()).to_numpy() / 1e6
        return WrittenDates(seconds if timed else seconds / DAY_SECONDS, scale)
    values = np.full(len(texts), np.nan)
    shaped = matches(texts, _ISO)
    for position, text in zip(np.flatnonzero(shaped), texts.filter(shaped).to_pylist(), strict=True):
        with suppress(ValueError):
            values[position] = scale.value(text)
    return WrittenDates(values, scale)


def _zone_of(offset: str) -> str:
    return "UTC" if offset == "Z" else f"{offset[:3]}:{offset[3:].lstrip(':') or '00'}"


def _parse(texts: pa.Array, date_format: str) -> WrittenDates:
    import pandas  # slow to import, but Arrow's strptime takes 30 February for 1 March

    try:
        moments = pandas.to_datetime(texts.to_pylist(), format=date_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError("invalid_field", f"'{date_format}' is not a format of dates: {error}") from None
    seconds = np.asarray((moments - pandas.Timestamp(0, tz="UTC")).total_seconds(), dtype=np.float64)
    if re.search("%[HI]", date_format):
        return WrittenDates(seconds, TimeScale(type="datetime"), date_format)
    return WrittenDates(seconds // DAY_SECONDS, DATES, date_format)
