"""Results whose JSON is rearranged for people."""

from collections.abc import Iterator, Mapping, Sequence

from bayesd_client.connection import Json
from bayesd_client.results import Printed, Result
from bayesd_common.tables import cell_text, table_of

_ADDRESS = ("class", "coef", "group", "resp", "dpar", "nlpar")
_PRIOR_COLUMNS = ("parameter", "prior", *_ADDRESS, "lb", "ub", "source")


def hypotheses(json: Json) -> Result:
    rows = _tested(json["results"])
    if not any(row["evid_ratio_bound"] for row in rows):
        return Result(json, "results", alpha=None, results=rows)
    shown = [
        row
        | {"evid_ratio": _bound(row, "evid_ratio") or cell_text(row["evid_ratio"])}
        | dict.fromkeys(("evid_ratio_bound", "evid_ratio_limit"))
        for row in rows
    ]
    return Printed(json, "results", str(Result(json, "results", alpha=None, results=shown)))


def indices(json: Json) -> Result:
    """The ROPEs' origins, the logarithms and the errors are in the rows, but too many to print."""
    brief = ("name", "estimate", "est_error", "lower", "upper", "pd")
    rope = ("rope_lower", "rope_upper", "rope_full", "rope_ci")
    rows = [
        {name: row[name] for name in (*brief, *rope, "reason")}
        | {name: _factor(row, name) for name in ("bf_point", "bf_rope")}
        for row in json["results"]
    ]
    return Printed(json, "results", str(Result(json, "results", results=rows)))


def predictions(json: Json, given: Sequence[Json] | None) -> Result:
    """Rows that were given in the request are shown beside their predictions."""
    rows = [row | {"values": given[row["row"] - 1]} if given else row for row in json["predictions"]]
    return Result(json, "predictions", predictions=rows, held=_held(json))


def effects(json: Json) -> Result:
    rows = [
        {name: each[name] for name in ("effect", "dpar") if name in each} | point
        for each in json["effects"]
        for point in each["points"]
    ]
    held = {f"held in {each['effect']}": _held(each) for each in json["effects"]}
    return Result(json, "effects", effects=rows, **held)


def means(json: Json) -> Result:
    names = [
        {"name": f"b{number}"} if json["hypotheses"] else {} for number in range(1, len(json["means"]) + 1)
    ]
    rows = [name | _without(row, "label") for name, row in zip(names, json["means"], strict=True)]
    table = "contrasts" if json["contrasts"] else "means"
    return Result(json, table, means=rows, held=_held(json), hypotheses=_tested(json["hypotheses"]))


def averages(json: Json) -> Result:
    """A row has the name that hypotheses know it by."""
    rows = [
        {"name": f"b{number}", "term": row["term"], "contrast": row["contrast"]} | _without(row, "label")
        for number, row in enumerate(json["results"], 1)
    ]
    return Result(json, "results", results=rows, hypotheses=_tested(json["hypotheses"]))


def prior_bayes_factors(json: Json) -> Result:
    shown = [_without(row, "curve", "scale") | {"fitted": row["fitted"] or None} for row in json["results"]]
    return Printed(json, "results", str(Result(json, "results", results=shown)))


def ranking(json: Json, names: Mapping[str, str | None]) -> Result:
    first = ("elpd_diff", "se_diff", "weight", "elpd", "se", "bf", "post_prob")
    rows = [
        {"fit": row["fit"], "name": names[row["fit"]]}
        | {name: row[name] for name in first if name in row}
        | row
        for row in json["results"]
    ]
    return Result(json, "results", results=rows)


def classical(json: Json) -> Result:
    rows = [
        {name: row[name] for name in ("name", "estimate", "std_error", "statistic", "p_value")}
        | {"posterior_mean": row["posterior"]["estimate"], "posterior_sd": row["posterior"]["est_error"]}
        for row in json["parameters"]
    ]
    return Printed(json, "parameters", str(Result(json, "parameters", parameters=rows)))


def power_analyses(json: Json) -> Result:
    rows = [
        {name: each[name] for name in ("id", "name", "status")}
        | {"done": f"{each['progress']['fraction']:.0%}"}
        | {
            "hypotheses": [
                one if isinstance(one, str) else one["hypothesis"] for one in each["request"]["hypotheses"]
            ]
        }
        for each in json["items"]
    ]
    return Result(json, "items", items=rows)


def dry_run(json: Json) -> Result:
    return Printed(json, "priors", "\n\n".join(_paragraphs(json)))


def _tested(hypotheses: Sequence[Json]) -> list[Json]:
    first = ("hypothesis", "level", "estimate", "est_error", "lower", "upper")
    return [
        {name: row[name] for name in first}
        | {"interval": row["probability"] and f"{100 * row['probability']:g}%"}
        | _without(row, "kind", "probability")
        for row in hypotheses
    ]


def _without(row: Json, *names: str) -> Json:
    return {name: value for name, value in row.items() if name not in names}


def _factor(row: Json, name: str) -> str | None:
    if (logarithm := row[f"log_{name}"]) is None:
        return _bound(row, name)
    return f"exp({logarithm:.0f})" if row[name] is None else f"{row[name]:.3g}"


def _bound(row: Json, name: str) -> str | None:
    side = row[f"{name}_bound"]
    return f"{'>' if side == 'lower' else '<'} {row[f'{name}_limit']:.3g}" if side else None


def _held(json: Json) -> Json:
    """The mean of a centred column is zero but for rounding."""
    held = json["held"] or {}
    return {name: round(value, 12) + 0 if isinstance(value, float) else value for name, value in held.items()}


def _paragraphs(preview: Json) -> Iterator[str]:
    rows = preview["rows"]
    lacking = f" ({cell_text(rows['missing'])})" if rows["missing"] else ""
    lines = [
        f"Rows: {rows['used']:,} used; {rows['filtered']:,} left out by the filter; "
        f"{rows['dropped']:,} dropped for missing values{lacking}"
    ]
    for each in preview["responses"]:
        categories = f"; categories: {cell_text(each['categories'])}" if each["categories"] else ""
        lines.append(f"Response: {each['name']}, {each['family']} ({cell_text(each['links'])}){categories}")
    for each in preview["groups"]:
        lines.append(f"Group: {each['group']}, {each['levels']:,} levels, with {cell_text(each['effects'])}")
    lines.append(f"Parameters: {', '.join(each['name'] for each in preview['parameters'])}")
    yield "\n".join(lines)
    for each in preview["contrasts"]:
        names = [each["factor"] + suffix for suffix in each["columns"]]
        weights = [
            {each["factor"]: level, **dict(zip(names, row, strict=True))}
            for level, row in zip(each["levels"], each["matrix"] or (), strict=False)
        ]
        yield f"Contrasts of {each['factor']} ({each['coding']}):\n{table_of(weights).text()}".rstrip()
    priors = [{name: each[name] for name in _PRIOR_COLUMNS} for each in preview["priors"]]
    yield f"Priors:\n{table_of(priors).text()}"
    if preview["centers"]:
        yield f"Means of the columns: {cell_text(preview['centers'])}"
    if preview["notes"]:
        yield "\n".join(f"Note: {note['message']}" for note in preview["notes"])
