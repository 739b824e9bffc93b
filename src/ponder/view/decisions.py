"""Says why a decider chose its move."""

from typing import Any

from ponder.core.decision import Branch, Decision, Option
from ponder.core.game import name_of

MOST_OPTIONS, LONGEST_LINE = 20, 42
VALUES = {
    "exact": "{} (proved)",
    "estimate": "about {}",
    "at least": "at least {}",
    "at most": "at most {}",
    "unknown": "not searched",
}


def facts_of(game: Any, decision: Decision) -> dict[str, Any]:
    """As keys for JSON."""
    facts = {key: getattr(decision, key) for key in ("value", "exact", "depth", "nodes", "seconds")}
    options = [option._asdict() | {"action": name_of(game, option.action)} for option in decision.options]
    line = [name_of(game, action) for action in decision.line]
    return facts | {"line": line, "options": options, "tree": _branches(game, decision.tree)}


def _branches(game: Any, branches: list[Branch]) -> list[dict[str, Any]]:
    return [
        {
            "action": name_of(game, action) if probability is None else _outcome_name(game, action),
            "value": value,
            "bound": bound,
            "visits": visits,
            **({} if probability is None else {"probability": probability}),
            "children": _branches(game, children) if children else [],
        }
        for action, value, bound, visits, probability, children in branches
    ]


def _outcome_name(game: Any, outcome: Any) -> str:
    """A game's `name` need not know chance's actions."""
    try:
        return name_of(game, outcome)
    except (AttributeError, LookupError, TypeError, ValueError):
        return str(outcome)


def summary_of(decision: Decision) -> str:
    worth = VALUES["exact" if decision.exact else "estimate"].format(_number(decision.value))
    depth = f" to depth {decision.depth}" * bool(decision.depth)
    return f"It is worth {worth}, after {decision.nodes:,} nodes{depth} in {decision.seconds:.3f} s."


def explanation_of(game: Any, decision: Decision) -> str:
    """The chosen action first, and then the others, best first."""

    def rank(option: Option) -> tuple[bool, bool, float]:
        return option.action != decision.action, option.bound == "unknown", -option.value

    rows = [
        (name_of(game, each.action), VALUES[each.bound].format(_number(each.value)), f"{each.visits:,}")
        for each in sorted(decision.options, key=rank)[:MOST_OPTIONS]
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        f"  {name:<{widths[0]}}  {value:<{widths[1]}}  {visits:>{widths[2]}} visits"
        for name, value, visits in rows
    ]
    lines += [f"  and {len(decision.options) - MOST_OPTIONS:,} more"] * (len(decision.options) > MOST_OPTIONS)
    line = ", ".join(name_of(game, action) for action in decision.line[:LONGEST_LINE])
    return "\n".join(
        [
            summary_of(decision),
            *lines,
            f"  Expected line: {line}{', ...' * (len(decision.line) > LONGEST_LINE)}",
        ]
    )


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:z.5g}"
