"""A table as LaTeX, for the package booktabs. Every string is text, never markup."""

import re
from collections.abc import Collection, Sequence

from bayesd.report.document import ReportTable
from bayesd_common.tables import printable

_SIGNS = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "{}$&#_%"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": r"\textendash{}",
        "²": r"\textsuperscript{2}",
    }
)


def latex_table(table: ReportTable, rules: Collection[int], notes: Sequence[str]) -> str:
    """`rules` are the rows that have a line above them."""
    lines = [r"\begin{table}", r"\centering", *[rf"\caption{{{_text(table.caption)}}}"] * bool(table.caption)]
    lines += [rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}", r"\toprule", _row(table.header)]
    for position, row in enumerate(table.rows):
        lines += [*[r"\midrule"] * (position in rules), _row(row)]
    lines += [
        r"\bottomrule",
        r"\end{tabular}",
        rf"\par\smallskip{{\footnotesize {_text(' '.join(notes))}\par}}",
    ]
    return "\n".join([*lines, r"\end{table}", ""])


def _row(cells: Sequence[str]) -> str:
    """At its start, `[` or `*` would be an option of the command before."""
    line = " & ".join(map(_text, cells))
    return "{}" * line.startswith(("[", "*")) + line + r" \\"


def _text(text: str) -> str:
    return re.sub("-(?=-)", "-{}", " ".join(printable(text).split()).translate(_SIGNS))
