"""One student's page. It needs no other file, and says nothing of the rest of the class."""

import html
import re
from collections.abc import Iterator, Sequence

from ponder.view.leaderboard import points_of
from ponder.view.markup import document, table, tag
from ponder.view.replay import Replay
from ponder.view.standings import Record, estimate
from ponder.view.text import count

Incident = tuple[str, str, str, int, int]  # outcome, message, traceback, first trial, times
LONGEST_TEXT, MOST_INCIDENTS = 20_000, 20
SCRIPT_PERMIT = re.compile(r"script-src '[^']+'")


def render(
    world: str,
    record: Record,
    incidents: Sequence[Incident],
    output: str,
    fault_score: float,
    replay: Replay | str | None,
) -> bytes:
    """`replay` may be the reason why there is none."""
    body = [
        tag("p", f"{world}, {count(record['trials'], 'trial')}.", "note"),
        tag("p", _headline(record), "headline"),
        *_points(record),
        *_outcomes(record),
        *_faults(record, incidents, fault_score),
        *_methods(record),
        *([tag("h2", "What it printed"), tag("pre", _cut(output))] if output else []),
        *([tag("h2", "A game to learn from")] if replay else []),
    ]
    if not isinstance(replay, Replay):
        return document(record["submission"], [*body, tag("p", replay) if replay else ""], "student")
    page = replay.html()
    body.append(tag("p", "The first trial with a fault, or else the one with the lowest score.", "note"))
    body.append(f'<iframe sandbox="allow-scripts" title="Replay" srcdoc="{html.escape(page)}"></iframe>')
    # A frame inherits this page's policy, which must therefore permit the viewer's script.
    return document(record["submission"], body, "student", SCRIPT_PERMIT.findall(page)[:1])


def _headline(record: Record) -> str:
    mean, interval = estimate(record["mean"], record["ci"], "%" if record["is_rate"] else None)
    score = f"{'Success rate' if record['is_rate'] else 'Mean score'}: {mean}"
    score += f" (95% interval: {interval})." if record["sd"] > 0 else "."
    return score if record["points"] is None else f"{points_of(record)} points. {score}"


def _points(record: Record) -> Iterator[str]:
    if record["items"]:
        rows = [
            [each["name"], f"{each['points']:g}", f"{each['most']:g}", each["detail"]]
            for each in record["items"]
        ]
        yield tag("h2", "Points")
        yield f'<div class="points">{table(["part", "points", "out of", "why"], rows)}</div>'


def _outcomes(record: Record) -> Iterator[str]:
    rows = [
        [name, f"{times:,}", f"{times / record['trials']:.1%}"] for name, times in record["outcomes"].items()
    ]
    yield tag("h2", "Outcomes")
    yield table(["outcome", "trials", "share"], rows)


def _faults(record: Record, incidents: Sequence[Incident], fault_score: float) -> Iterator[str]:
    if incidents or record["stopped"]:
        yield tag("h2", "Faults")
        yield tag("p", f"A trial that ends as timeout, error or invalid scores {fault_score:,.10g}.", "note")
    if record["stopped"]:
        yield tag("p", _cut(record["stopped"]))
    for outcome, message, trace, trial, times in incidents[:MOST_INCIDENTS]:
        yield tag("h3", f"{outcome}, " + f"{times:,} times, first " * (times > 1) + f"in trial {trial}")
        yield tag("p", _cut(message))
        if trace:
            yield tag("pre", _cut(trace))
    if len(incidents) > MOST_INCIDENTS:
        yield tag("p", f"Only the first {MOST_INCIDENTS} of {len(incidents):,} kinds are shown.", "note")


def _methods(record: Record) -> Iterator[str]:
    if methods := record["methods"]:
        yield tag("h2", "Method tests")
        rows = [[each["name"], f"{each['passed']:,}", f"{each['cases']:,}"] for each in methods]
        yield table(["method", "passed", "cases"], rows)
    for each in methods:
        if each["failure"]:
            yield tag("h3", each["name"])
            yield tag("pre", _cut(each["failure"]))


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}\n[the rest is left out]"
