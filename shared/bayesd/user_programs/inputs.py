"""A program's data, checked against its declarations before anything is compiled.

Sizes and bounds are expressions in the program, so only the program itself can check those.
"""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from bayesd.errors import InputError, quoted, suggest
from bayesd.posterior.program_fit import element_name
from bayesd.user_programs.declarations import VariableDeclaration

_LARGEST_INTEGER = 2**31 - 1
_NOT_FINITE = {sign + word for sign in ("", "+", "-") for word in ("nan", "inf", "infinity")}


def as_json(data: Mapping[str, Any]) -> bytes:
    """With the spelling of NaN and infinity that is JSON, and that CmdStan reads."""
    return to_json(data, inf_nan_mode="strings")


def checked_data(declared: Mapping[str, VariableDeclaration], data: Mapping[str, Any]) -> dict[str, Any]:
    """The variables that the program declares, in the types that CmdStan insists on."""
    if missing := [name for name in declared if name not in data]:
        unused = data.keys() - declared.keys()
        near = suggest(missing[0], sorted(unused)) or ""
        detail = f"The program declares {quoted(missing)}, which the data does not have."
        raise InputError("missing_data", detail, hint=near if near.startswith("Did") else None)
    return {name: _checked(name, declaration, data[name]) for name, declaration in declared.items()}


def _checked(name: str, declared: VariableDeclaration, value: Any) -> Any:
    cells = np.array(value, dtype=object)
    if not cells.size and declared.dimensions:
        return value
    if list in set(map(type, cells.reshape(-1))):
        raise _refusal(f"The rows of '{name}' differ in length. Stan's arrays are rectangular.")
    dimensions = declared.dimensions + (declared.type == "complex")
    if cells.size == 1:  # R has no scalars, so it writes 5 and [5] alike
        cells = cells.reshape((1,) * dimensions)
    if cells.ndim != dimensions:
        raise _refusal(
            f"The program declares '{name}' as {_shape(dimensions)}, and the data has {_shape(cells.ndim)}."
        )
    if isinstance(declared.type, str):
        return _numbers(name, cells, whole=declared.type == "int")
    for index in np.ndindex(cells.shape):
        cells[index] = _members(element_name(name, index), declared.type, cells[index])
    return cells.tolist()


def _members(name: str, declared: list[VariableDeclaration], value: Any) -> dict[str, Any]:
    members = {str(number): member for number, member in enumerate(declared, 1)}
    if not isinstance(value, dict) or value.keys() != members.keys():
        raise _refusal(f"'{name}' is a tuple, which is written as an object with the keys {quoted(members)}.")
    return {key: _checked(f"{name}.{key}", member, value[key]) for key, member in members.items()}


def _numbers(name: str, cells: NDArray[np.object_], *, whole: bool) -> Any:
    def refuse(position: int, complaint: str, hint: str | None = None) -> InputError:
        element = element_name(name, tuple(map(int, np.unravel_index(position, cells.shape))))
        return _refusal(f"'{element}' is {to_json(flat[position]).decode()[:40]}, {complaint}.", hint)

    flat = cells.reshape(-1)
    if len(wrong := np.flatnonzero(~np.fromiter(map(_is_number, flat), bool))):
        hint = "Stan has no missing values: leave those rows out." if flat[wrong[0]] is None else None
        raise refuse(int(wrong[0]), "and not a number", hint)
    numbers = flat.astype(np.float64)
    if not whole:
        return numbers.reshape(cells.shape).tolist()
    if len(odd := np.flatnonzero((numbers != np.round(numbers)) | (np.abs(numbers) > _LARGEST_INTEGER))):
        raise refuse(int(odd[0]), f"and the program declares an integer, of at most {_LARGEST_INTEGER:,}")
    return numbers.astype(np.int64).reshape(cells.shape).tolist()


def _is_number(cell: Any) -> bool:
    if isinstance(cell, int):
        return cell.bit_length() < sys.float_info.max_exp
    return isinstance(cell, float) or (isinstance(cell, str) and cell.lower() in _NOT_FINITE)


def _shape(dimensions: int) -> str:
    return {0: "a single value", 1: "a list"}.get(dimensions, f"lists nested {dimensions} deep")


def _refusal(detail: str, hint: str | None = None) -> InputError:
    return InputError("bad_data", detail, hint=hint)
