"""What a report says in words, beyond the verdicts on pairs."""

import math
from collections.abc import Iterator, Sequence

from ponder.view.results import Results, is_bound, numbers
from ponder.view.standings import Record


def headline(results: Results) -> str:
    rivals = [record for record in results.overall if not is_bound(record)]
    if len(rivals) < 2:
        return ""
    if rivals[0]["trials"] == 1:
        return "One trial cannot tell these agents apart."
    best = max(rivals, key=lambda record: record["mean"])
    others = [record["agent"] for record in rivals if record is not best]
    close = [other for other in others if best["versus"][other]["within_noise"]]
    what = "success rate" if results.are_rates else "mean score"
    if all(record["mean"] == best["mean"] for record in rivals):
        return f"The agents have the same {what}.{_least_effort(rivals)}"
    lead = f"{best['agent']} has the best {what}{' over the whole sweep' if results.swept else ''}"
    lead += ", upper bounds aside" * (len(rivals) < len(results.overall))
    if close:
        return f"{lead}, but its lead over {', '.join(close)} is within noise.{_least_effort(rivals)}"
    return f"{lead}, and its lead is more than noise.{_least_effort(rivals)}"


def _least_effort(rivals: list[Record]) -> str:
    """Among the solvers that solve the most, since giving up early is cheap."""
    top = max(record["mean"] for record in rivals)
    solvers = [record for record in rivals if record["mean"] == top and "expanded" in record["measures"]]
    if len(solvers) < 2:
        return ""
    least = min(solvers, key=lambda record: record["measures"]["expanded"]["mean"])
    among = "" if len(solvers) == len(rivals) else "Of those that solve the most, "
    return f" {among}{least['agent']} expands the fewest states on average."


def point_counts(results: Results) -> Iterator[tuple[Record, int, int, int]]:
    """For each agent, at how many points it is ahead of the baseline, within noise of it, and behind it."""
    for at, agent in enumerate(results.agents):
        if gaps := [gap for record in results.of(at) if (gap := results.gap(record))]:
            clear = [numbers(gap)[0] for gap in gaps if not gap["within_noise"]]
            ahead, behind = sum(each > 0 for each in clear), sum(each < 0 for each in clear)
            yield agent, ahead, len(gaps) - ahead - behind, behind


def most_telling(records: Sequence[Record]) -> Record | None:
    """The record whose loss fell furthest short of the best known, or else has the lowest score."""

    def shortfall(record: Record) -> tuple[float, float]:
        best, score = record["telling_loss"]["best"], record["telling_loss"]["score"]
        score = math.inf if score is None else score
        return 0 if best is None else max(best - score, 0), -score

    return max((record for record in records if record.get("telling_loss")), key=shortfall, default=None)
