"""Arranges a thought for the pane beside the board: its reason, figures, bars, tables and tree."""

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

from ponder.core.thought import Thought
from ponder.view.text import percent

LONGEST_REASON, LONGEST_TEXT, MOST_ROWS = 4000, 60, 40
MARKS = {"at least": "≥ ", "at most": "≤ ", "estimate": "≈ "}
Data = dict[str, Any]


def mind_of(action: str | None, thought: Thought) -> Data:
    facts, reason = dict(thought.facts), str(thought.reason)[:LONGEST_REASON]
    options = list(facts.pop("options", None) or ())
    if options:
        reason = reason.partition("\n")[0]  # the rest is these options, for a terminal
    options += [
        {"action": name, "value": value} for name, value in (facts.pop("q_values", None) or {}).items()
    ]
    mind = {
        "reason": reason,
        "bars": _bars(options, action),
        "tree": [*map(_node, facts.pop("tree", None) or ())],
        "line": [*map(str, facts.pop("line", None) or ())][:MOST_ROWS],
        "figures": [[_title(name), _text(each)] for name, each in facts.items() if _is_figure(each)],
        "tables": [_table(name, each) for name, each in facts.items() if _is_table(each)],
    }
    return {key: value for key, value in mind.items() if value}


def _worth(option: Mapping[str, Any]) -> str:
    if option.get("bound") == "unknown" or option["value"] is None:
        return ""
    return MARKS.get(option.get("bound", ""), "") + _text(option["value"])


def _bars(options: Sequence[Mapping[str, Any]], chosen: str | None) -> list[Data]:
    """A bar's length runs from the lowest value, or zero, to the highest."""
    values = [each["value"] for each in options if _worth(each) and math.isfinite(each["value"])]
    low, high = min([0, *values]), max(values, default=0)
    low -= (high - low) / 20 * (low < 0)

    def share(option: Mapping[str, Any]) -> float:
        if not _worth(option) or high == low:
            return float(bool(_worth(option)))
        return float(min(max((option["value"] - low) / (high - low), 0), 1))

    if len(options) > MOST_ROWS:
        options = sorted(options, key=lambda each: (each["action"] != chosen, -share(each)))[:MOST_ROWS]
    return [_node(each) | {"share": round(share(each), 3)} for each in options]


def _node(option: Mapping[str, Any]) -> Data:
    node = {
        "name": str(option["action"]),
        "worth": _worth(option),
        "visits": int(option.get("visits") or 0),
        "chance": percent(option["probability"]) if option.get("probability") else "",
        "children": [*map(_node, option.get("children") or ())],
    }
    return {key: value for key, value in node.items() if value}


def _is_figure(value: Any) -> bool:
    return isinstance(value, numbers.Real) or (isinstance(value, str) and len(value) <= LONGEST_TEXT)


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, Mapping) for row in value)


def _table(name: str, rows: Sequence[Mapping[str, Any]]) -> Data:
    def cell(value: Any) -> str:
        return percent(value) if isinstance(value, float) and 0 <= value <= 1 else _text(value)

    cells = [[cell(row.get(column)) for column in rows[0]] for row in rows[:MOST_ROWS]]
    title = _title(name) + f" (the first {MOST_ROWS} of {len(rows):,})" * (len(rows) > MOST_ROWS)
    return {"title": title, "columns": [*map(str, rows[0])], "rows": cells}


def _title(name: str) -> str:
    return str(name).replace("_", " ").capitalize()


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, numbers.Integral):
        return f"{value:,}"
    if isinstance(value, float) and 1000 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    if isinstance(value, numbers.Real):
        return f"{float(value):z.4g}".replace("inf", "∞")
    return "" if value is None else str(value)[:LONGEST_TEXT]
