"""Formulas in an .xlsx file that no spreadsheet has worked out, as when a script wrote the file."""

import io
import re
import zipfile
from collections import defaultdict
from functools import reduce
from xml.etree import ElementTree

# The workbook library shows only values, so such a cell would pass for an empty one, or for 0.
_FORMULA = re.compile(
    rb"<c ([^<>]*)><f\b(?:[^<>]*/>|[^<>]*>[^<]*</f>)(?:<v ?/>|<v>([^<]*)</v>)?</c>",
)
_PLACE = re.compile(rb'\br="([A-Z]{1,3})(\d+)"')


def unsaved_formulas(content: bytes, sheet: str) -> dict[int, list[int]]:
    """By column, their rows. Both are counted from 0."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        workbook = archive.read("xl/workbook.xml")
        formulas = _FORMULA.findall(archive.read(_member(archive, workbook, sheet)))
    # XlsxWriter, which pandas uses, saves 0 for every formula and asks that all be worked out on opening.
    placeholders = b'fullCalcOnLoad="1"' in workbook and all(value == b"0" for _, value in formulas)
    rows = defaultdict(list)
    for attributes, value in formulas:
        is_empty_text = b't="str"' in attributes
        if (placeholders or not (value or is_empty_text)) and (place := _PLACE.search(attributes)):
            column = reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, place[1], 0)
            rows[column - 1].append(int(place[2]) - 1)
    return rows


def _member(archive: zipfile.ZipFile, workbook: bytes, sheet: str) -> str:
    listed = ElementTree.fromstring(workbook).iterfind(".//{*}sheet")
    entry = next(each for each in listed if each.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"
