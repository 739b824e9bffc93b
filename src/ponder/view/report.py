"""A comparison as one page that needs nothing else, with its plots as files of their own too."""

import base64
import html
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ponder.view import findings
from ponder.view.markup import document, escape, table, tag
from ponder.view.results import Results, numbers, setting_text, settings_text
from ponder.view.standings import SOLVERS_MEASURES, Record, estimate, league, losses, title, verdicts
from ponder.view.text import count, rounded, tallies

PLOTS = ("score", "differences", "outcomes", "effort")
FILE_NAMES = ("report.html", *(f"{plot}.{kind}" for plot in PLOTS for kind in ("svg", "png")))
MOST_ROWS, MOST_OUTCOMES_IN_A_ROW, MOST_VALUES, MOST_OPEN_VERDICTS = 2000, 6, 6, 10
REPLAYS = "replays.html"


class Link(NamedTuple):
    """Where an agent's telling loss can be watched."""

    scene: int | None
    """In `REPLAYS`, from 1."""
    note: str = ""


def framed(world: str, records: Sequence[Record], swept: Sequence[str], command: str) -> str:
    """The report for a notebook, in a frame that keeps the styles of the two apart."""
    page = html.escape(render(world, records, swept, command)["report.html"].decode())
    style = "width: 100%; height: 42rem; border: 0"
    return f'<iframe title="Comparison" sandbox="" style="{style}" srcdoc="{page}"></iframe>'


def render(
    world: str,
    records: Sequence[Record],
    swept: Sequence[str],
    command: str,
    links: Mapping[str, Link] | None = None,
) -> dict[str, bytes]:
    """Contents by file name, out of `FILE_NAMES`. One agent has no differences; only solvers have effort."""
    from ponder.view.plots import Plots  # Matplotlib is slow to import

    results = Results(records, swept)
    plots = Plots(world, results)
    files = plots.files()
    heading = f"{world}: {count(len(results.agents), 'agent')}" + " compared" * (len(results.agents) > 1)
    body = [
        tag("p", _experiment(results), "note"),
        *_summary(results),
        *_effort(results, files),  # first, as solvers often all succeed
        *_scores(results, files, len(plots.panels), plots.all_panels),
        *_differences(results, files),
        *_outcomes(results, files),
        *_key(plots.labels.key),
        *_avoidable_losses(results),
        *_replays(results, links or {}),
        *_method(results, command),
        *_all_numbers(results),
    ]
    return {"report.html": document(heading, body), **files}


def _experiment(results: Results) -> str:
    first = results.agents[0]
    fewest, most = (pick(record["trials"] for record in results.records) for pick in (min, max))
    trials = f"{fewest:,} to " * (fewest < most) + count(most, "trial")
    points = f" at each of {len(results.points):,} points" if results.swept else ""
    parts = [f"{trials}{points}, seed {first['seed']}."]
    for name in results.swept:
        values = list(dict.fromkeys(setting_text(point[0]["settings"].get(name)) for point in results.points))
        shown = values if len(values) <= MOST_VALUES else [*values[:3], "…", values[-1]]
        parts.append(f"Swept: {name} = {', '.join(shown)}.")
    if fixed := [
        name
        for name, value in first["settings"].items()
        if name not in results.swept and value not in (None, "")
    ]:
        parts.append(f"Fixed: {settings_text(first, fixed)}.")
    return " ".join(parts)


def _summary(results: Results) -> Iterator[str]:
    if not results.overall:
        return
    if headline := findings.headline(results):
        yield tag("p", headline, "headline")
    measures = [name for name in SOLVERS_MEASURES if results.has(name)]
    rows = [
        [title(record), *_estimate(record, "%" if results.are_rates else None), *_means(record, measures)]
        for record in sorted(results.overall, key=lambda record: -record["mean"])
    ]
    score = _score_name(results) + ", all points" * bool(results.swept)
    is_match = "wins" in results.overall[0]
    heading, *rows = (
        league(results.overall) if is_match else [["agent", score, "95% interval", *measures], *rows]
    )
    yield table(heading, rows)
    if lines := verdicts(results.overall):
        items = (tag("li", line.strip(), "aside" if line.startswith("  ") else "") for line in lines)
        state = " open" * (len(lines) <= MOST_OPEN_VERDICTS)
        yield f"<details{state}>{tag('summary', 'Pair by pair')}<ul>{''.join(items)}</ul></details>"


def _scores(results: Results, files: Mapping[str, bytes], panels: int, all_panels: int) -> Iterator[str]:
    yield tag("h2", _score_name(results).capitalize())
    note = "Bands and bars are 95% intervals. They can overlap even where one agent is clearly better."
    if panels < all_panels:
        note += (
            f" The plots show {panels} of the {all_panels:,} combinations of {', '.join(results.swept[1:])}."
        )
    yield tag("p", note, "note")
    yield _image(files["score.svg"], f"Each agent's {_score_name(results)}")


def _differences(results: Results, files: Mapping[str, bytes]) -> Iterator[str]:
    if "differences.svg" not in files:
        return
    baseline = results.agents[results.baseline]["agent"]
    yield tag("h2", "Paired differences")
    note = f"Above zero is better than {baseline}. A gap whose interval holds zero is within noise."
    yield tag("p", note, "note")
    yield _image(files["differences.svg"], f"Each agent's difference from {baseline}")
    if results.swept:
        rows = [
            [title(agent), *(f"{each:,}" for each in rest)] for agent, *rest in findings.point_counts(results)
        ]
        yield tag("p", f"At how many of the sweep's {len(results.points):,} points each agent is:", "note")
        yield table(["agent", f"ahead of {baseline}", "within noise", "behind"], rows)


def _outcomes(results: Results, files: Mapping[str, bytes]) -> Iterator[str]:
    yield tag("h2", "Outcomes")
    yield tag("p", f"How the trials ended{', over all points' * bool(results.swept)}.", "note")
    yield _image(files["outcomes.svg"], "The share of each outcome, for each agent")


def _effort(results: Results, files: Mapping[str, bytes]) -> Iterator[str]:
    if "effort.svg" in files:
        yield tag("h2", "Effort")
        yield tag("p", "Means over the trials, with 95% intervals. Less is better.", "note")
        yield _image(files["effort.svg"], "Each solver's effort")


def _key(labels: Mapping[str, str]) -> Iterator[str]:
    if labels:
        items = "".join(tag("li", f"{label} is {text}") for text, label in labels.items())
        yield f"<details open>{tag('summary', 'Names shortened in the plots')}"
        yield f'<ul class="note">{items}</ul></details>'


def _avoidable_losses(results: Results) -> Iterator[str]:
    if not (results.has("could_win") and results.are_rates):
        return
    yield tag("h2", "Avoidable losses")
    yield tag("p", "A loss was avoidable if an agent that knew the future could have won that trial.", "note")
    rows = []
    for at, agent in enumerate(results.agents):
        total, avoidable = losses(results.of(at))
        share = f"{avoidable / total:.1%}" if total else "-"
        rows.append([title(agent), f"{total:,}", f"{total - avoidable:,}", f"{avoidable:,}", share])
    yield table(["agent", "losses", "hopeless", "avoidable", "share avoidable"], rows)


def _replays(results: Results, links: Mapping[str, Link]) -> Iterator[str]:
    telling = [findings.most_telling(results.of(at)) for at in range(len(results.agents))]
    if any(telling):
        yield tag("h2", "Losses to replay")
        note = "For each agent, a trial in which it fell furthest short of the best known."
        if any(each.scene for each in links.values()):
            note += " A replay is that trial played again, to the same score in as many steps."
        yield tag("p", note, "note")
    for record in filter(None, telling):
        loss = record["telling_loss"]
        where = f" at {settings_text(record, results.swept)}" if results.swept else ""
        story = f", trial {loss['trial']}{where}: {loss['outcome']}"
        story += "." if results.are_rates else f", scoring {rounded(loss['score'])}."
        if None not in (loss["best"], loss["score"]) and loss["best"] > loss["score"]:
            feat = "won it" if results.are_rates else f"scored {rounded(loss['best'])}"
            story += f" {loss['rival']} {feat}." if loss["rival"] else f" It could have {feat}."
        scene, remark = links.get(record["agent"], Link(None))
        link = f' <a href="{REPLAYS}#{scene}">Watch the replay</a>' if scene else ""
        yield f"<p>{tag('b', record['agent'])}{escape(story)}{link}</p>"
        if remark:
            yield tag("p", remark, "note")
        yield tag("pre", loss["command"])


def _method(results: Results, command: str) -> Iterator[str]:
    kind = "Wilson's for rates, Tango's for their gaps and " * results.are_rates + "Student's for means"
    is_match = "wins" in results.agents[0]
    meeting = (
        "The agents met in every order of seats on each opening"
        if is_match
        else "Every agent met the same trials"
    )
    yield tag("h2", "Method")
    yield tag(
        "p",
        f"{meeting}, and gaps are taken trial by trial. The 95% intervals are {kind}. "
        "Each holds on its own: among many pairs and points, one in twenty will seem to differ by chance.",
    )
    if command:
        yield tag("p", "To repeat the experiment with Ponder:")
        yield tag("pre", command)


def _all_numbers(results: Results) -> Iterator[str]:
    stride = math.ceil(len(results.points) / max(MOST_ROWS // len(results.agents), 1))
    measures = list(dict.fromkeys(name for record in results.agents for name in record["measures"]))
    baseline = results.agents[results.baseline]["agent"]
    percent, points = ("%", "") if results.are_rates else (None, None)
    rows = [
        [
            title(record),
            *(setting_text(record["settings"].get(name)) for name in results.swept),
            f"{record['trials']:,}",
            *_estimate(record, percent),
            *_estimate(results.gap(record), points),
            *_means(record, measures),
            _commonest(record["outcomes"]),
        ]
        for point in results.points[::stride]
        for record in point
    ]
    scores = [_score_name(results), "95% interval", f"gap to {baseline}", "95% interval"]
    yield f"<details>{tag('summary', 'All the numbers')}"
    if stride > 1:
        yield tag("p", f"One point in {stride} is listed, to keep within {MOST_ROWS:,} rows.", "note")
    yield table(["agent", *results.swept, "trials", *scores, *measures, "outcomes"], rows)
    yield "</details>"


def _score_name(results: Results) -> str:
    return "success rate" if results.are_rates else "mean score"


def _estimate(summary: Record | None, percent: str | None) -> tuple[str, str]:
    middle, *interval = numbers(summary)
    return ("-", "-") if math.isnan(middle) else estimate(middle, interval, percent)


def _means(record: Record, measures: Sequence[str]) -> list[str]:
    return [rounded(numbers(record["measures"].get(name))[0]) for name in measures]


def _commonest(outcomes: Mapping[str, int]) -> str:
    ranked = sorted(outcomes.items(), key=lambda item: -item[1])
    rest = sum(number for _, number in ranked[MOST_OUTCOMES_IN_A_ROW:])
    return tallies(dict(ranked[:MOST_OUTCOMES_IN_A_ROW])) + f", others {rest:,}" * bool(rest)


def _image(svg: bytes, description: str) -> str:
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    return f'<div class="wide"><img alt="{escape(description)}" src="{source}"></div>'
