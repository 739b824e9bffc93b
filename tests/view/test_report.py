import base64
import json
import math
import re
import subprocess
import sys
from html.parser import HTMLParser

import matplotlib
import pytest
from defusedxml import ElementTree

from ponder.view import findings, report
from ponder.view.plots import MOST_PANELS, Plots
from ponder.view.results import Results
from ponder.view.sheet import Labels, Sheet

pytestmark = pytest.mark.filterwarnings("error")
MARKUP = "</script><img src=x onerror=alert(1)>"


def point(means, settings=None, margin=0.02, **more):
    """Each agent's record, from its success rate in 100 trials."""

    def gap(size):
        interval = [size - margin, size + margin]
        return {"difference": size, "ci": interval, "within_noise": abs(size) <= margin, "measures": {}}

    return [
        {
            "agent": agent,
            "settings": settings or {},
            "trials": 100,
            "seed": 1,
            "mean": mean,
            "sd": 0.5,
            "ci": [mean - margin, mean + margin],
            "is_rate": True,
            "versus": {other: gap(mean - means[other]) for other in means if other != agent},
            "outcomes": {"won": round(100 * mean), "lost": 100 - round(100 * mean)},
            "seconds": 0.1,
            "measures": {"steps": measure(9)},
            "telling_loss": None,
        }
        | ({"role": "upper bound"} if agent == "seer" else {})
        | more
        for agent, mean in means.items()
    ]


def measure(mean):
    return {"mean": mean, "ci": [mean * 0.9, mean * 1.1], "trials": 100}


def loss(command, score=0, best=1):
    return {"trial": 3, "score": score, "outcome": "lost", "best": best, "rival": "seer", "command": command}


def sweep():
    more = {"measures": {"could_win": measure(0.9)}}
    return [
        *point({"seer": 0.9, "plain": 0.5, "wary": 0.8}, {"q": 0.5}, **more, telling_loss=loss("a", best=0)),
        *point({"seer": 0.9, "plain": 0.7, "wary": 0.7}, {"q": 0.1}, **more, telling_loss=loss("replay b")),
        *point({"seer": 0.9, "plain": 0.6, "wary": 0.75}, overall=True, trials=200, **more),
    ]


class Page(HTMLParser):
    def __init__(self, files):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(files["report.html"].decode())
        self.text = "|".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts += [data] * bool(data.strip())


@pytest.fixture(scope="module")
def files():
    return report.render("maze", sweep(), ["q"], "ponder compare maze")


@pytest.fixture
def sheets(monkeypatch):
    """The plots by name, kept instead of drawn."""
    kept = {}

    def keep(sheet, name):
        kept[name] = sheet
        return {f"{name}.svg": b""}

    monkeypatch.setattr(Sheet, "files", keep)
    return kept


def test_the_page_holds_its_plots_and_needs_nothing_else(files):
    assert set(files) == set(report.FILE_NAMES) - {"effort.svg", "effort.png"}
    assert files["score.png"].startswith(b"\x89PNG")
    tags = Page(files).tags
    assert not any(tag in {"script", "link"} for tag, _ in tags)
    sources = [each["src"].removeprefix("data:image/svg+xml;base64,") for _, each in tags if "src" in each]
    assert list(map(base64.b64decode, sources)) == [files[f"{name}.svg"] for name in report.PLOTS[:3]]


def test_the_same_records_give_the_same_bytes_and_leave_matplotlib_alone(files):
    before = dict(matplotlib.rcParams.copy().find_all("svg|font|text"))
    assert report.render("maze", sweep(), ["q"], "ponder compare maze") == files
    assert dict(matplotlib.rcParams.copy().find_all("svg|font|text")) == before
    svg = files["outcomes.svg"].decode()
    assert set(re.findall(r'(?:url\(|href=")#([^)"]+)', svg)) <= set(re.findall(r' id="([^"]+)"', svg))


def test_matplotlib_is_imported_only_for_a_report():
    check = "import sys, ponder.view.report; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True, timeout=60)


def test_the_page_says_who_is_better_and_why(files):
    text = Page(files).text
    assert "wary has the best success rate over the whole sweep, upper bounds aside" in text
    assert "wary beats plain by 15.0 points" in text
    assert "ahead of plain|within noise|behind|seer (upper bound)|2|0|0|wary|1|1|0" in text
    assert "plain|80|20|60|75.0%" in text  # losses, hopeless and avoidable
    assert "plain|, trial 3 at q = 0.1: lost. seer won it.|replay b" in text
    assert "|ponder compare maze|" in text


@pytest.mark.parametrize(
    ("means", "words"),
    [
        (
            {"a": 0.5, "b": 0.51, "c": 0.1},
            "b has the best success rate, but its lead over a is within noise.",
        ),
        ({"a": 0.5, "b": 0.5}, "The agents have the same success rate."),
        ({"a": 0.5, "seer": 0.9}, ""),
    ],
)
def test_the_headline_claims_no_more_than_the_trials_show(means, words):
    assert findings.headline(Results(point(means), [])) == words


def test_curves_run_in_order_without_the_pooled_records(sheets):
    Plots("maze", Results(sweep(), ["q"])).files()
    seer, plain, _ = sheets["score"].panels[0].lines
    assert plain.get_xydata().tolist() == [[0.1, 70], [0.5, 50]]
    assert (seer.get_linestyle(), plain.get_linestyle()) == ("--", "-")
    _, wary, zero = sheets["differences"].panels[0].lines
    assert wary.get_ydata() == pytest.approx([0, 30])
    assert list(zero.get_ydata()) == [0, 0]


def test_sizes_are_categories_and_panels_and_rows_are_capped(sheets, monkeypatch):
    monkeypatch.setattr(report, "MOST_ROWS", 10)
    settings = [{"size": size, "pits": pits} for size in [(4, 4), [5, 5], None] for pits in range(12)]
    records = [record for each in settings for record in point({"a": 0.5}, each)]
    page = Page(report.render("cave", records, ["size", "pits"], ""))
    panels = sheets["score"].panels
    assert [len(panels), panels[0].get_title(), panels[-1].get_title()] == [
        MOST_PANELS,
        "pits = 0",
        "pits = 11",
    ]
    assert [label.get_text() for label in panels[0].get_xticklabels()] == ["4x4", "5x5", "None"]
    assert "9 of the 12 combinations of pits" in page.text
    assert "One point in 4 is listed" in page.text
    assert page.tags.count(("tr", {})) == 1 + 9
    assert "differences" not in sheets


def test_rare_outcomes_are_pooled(sheets):
    outcomes = {f"end {number}": number for number in range(1, 31)}
    Plots("maze", Results(point({"a": 0.5}, outcomes=outcomes), [])).files()
    assert sheets["outcomes"].figure.legends[0].texts[-1].get_text().strip() == "23 other outcomes"
    assert sum(bar.get_width() for bar in sheets["outcomes"].panels[0].patches) == pytest.approx(100)


def test_solvers_get_a_plot_of_effort(sheets):
    records = point({"slow": 1, "quick": 1, "quitter": 0})
    for record, expanded in zip(records, [90_000, 500, 1], strict=True):
        record["measures"] = {"expanded": measure(expanded), "seconds": measure(1), "cost": measure(math.nan)}
    text = Page(report.render("puzzle", records, [], "")).text
    assert "Of those that solve the most, quick expands the fewest states" in text
    assert [axes.get_xscale() for axes in sheets["effort"].panels] == ["log", "linear", "linear"]


@pytest.mark.parametrize("unknown", [float, lambda _: None])
def test_one_trial_has_no_intervals(unknown):
    saved = json.dumps(point({"a": 1, "b": 0}, margin=math.inf, trials=1))
    text = Page(report.render("maze", json.loads(saved, parse_constant=unknown), [], "")).text
    assert "One trial cannot tell these agents apart." in text
    assert "a|100%|none" in text


def test_users_text_stays_text():
    names = [MARKUP, "$\\frac{", "$\\frac{$", "_mine", "a\x00\x1b\udc80 --> b", "智能体"]
    more = {"outcomes": dict.fromkeys(names, 1), "telling_loss": loss(MARKUP)}
    means = dict.fromkeys(names, 0.5)
    records = [record for name in names[:3] for record in point(means, {MARKUP: name}, **more)]
    files = report.render(MARKUP, records, [MARKUP], MARKUP)
    page = Page(files)
    assert [set(attributes) for tag, attributes in page.tags if tag == "img"] == [{"alt", "src"}] * 3
    assert {MARKUP, "$\\frac{$", "智能体"} <= set(page.texts)
    assert re.search(r"\?\?\? \[\d\] is 智能体", page.text)
    assert not re.search("[\x00\x1b]", page.text)
    for plot in report.PLOTS[:3]:
        assert not any(
            each.tag.endswith("img") for each in ElementTree.fromstring(files[f"{plot}.svg"]).iter()
        )
    assert b"_mine" in files["score.svg"]


def test_long_names_stay_distinct():
    labels = Labels()
    first, second = (labels(f"/{'a' * 40}/{version}/{'b' * 40}/bot.py") for version in (1, 2))
    assert first != second
    assert "bot.py" in first
    assert len(first) <= 32
