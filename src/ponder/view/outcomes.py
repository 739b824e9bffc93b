"""How an episode or a search ended, in a line."""

from collections.abc import Mapping
from typing import Any

from ponder.view.text import count


def episode_summary(score: float, outcome: str, actions: int) -> str:
    return f"{outcome}, score {float(score):,.10g}, {count(actions, 'action')}"


def solution_summary(record: Mapping[str, Any]) -> str:
    """A plan's moves follow on a second line."""
    head = f"{record['name']}: {record['status']}"
    effort = (
        f"{count(record['expanded'], 'state')} expanded in {record['seconds']:.3f} s"
        if record.get("expanded")
        else ""
    )
    if record["status"] != "solved":
        return f"{head}. {record['message']}" + f" ({effort})" * bool(effort)
    if "score" in record:
        verdict = "wins" if record["score"] > 0 else "loses" if record["score"] < 0 else "draws"
        best = f", by playing {record['best']}" if record["best"] else ""
        effort = f"{count(record['nodes'], 'position')} in {record['seconds']:.3f} s"
        return f"{record['name']}: the player to move {verdict}{best}, score {record['score']} ({effort})"
    steps = record.get("moves", record.get("actions"))
    facts = [count(len(steps), "move")]
    if "pushes" in record:
        facts.append(count(record["pushes"], "push"))
    elif record["cost"] != len(steps):
        facts.append(f"cost {record['cost']}")
    measure = "" if "pushes" not in record else "move-" if record["cost"] == len(steps) else "push-"
    facts.append(f"{measure}optimal" if record["optimal"] else "not proved optimal")
    written = steps if isinstance(steps, str) else ", ".join(steps)
    return f"{head} in {', '.join(facts)}" + f" ({effort})" * bool(effort) + f"\n  {written}" * bool(written)
