import numpy as np
import pytest

import ponder
from ponder.arena.sweeps import values_of, variants_of


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("0:1:0.05", [f"{n / 20:g}" for n in range(21)]),
        ("0:1:0.3", ["0", "0.3", "0.6", "0.9"]),
        ("30:10:-10", ["30", "20", "10"]),
        ("1:3, 7,", ["1", "2", "3", "7"]),
        ("0.1,0.4", ["0.1", "0.4"]),
        ("(1, 2),[3,4]", ["(1, 2)", "[3,4]"]),
        ("'a,b'", ["'a,b'"]),
        ("4x4", ["4x4"]),
        ((4, 4), [(4, 4)]),
        (np.linspace(0, 1, 3), [0, 0.5, 1]),
    ],
)
def test_values(given, expected):
    assert values_of("q", given) == expected


def test_commas_in_a_tuple_field_are_no_sweep():
    (record,) = ponder.compare("examples/pancakes.py", "breadth-first", settings={"stack": "2,1,3"}).records
    assert record["settings"]["stack"] == [2, 1, 3]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"q": "0:1:0"}, "never reaches its end"),
        ({"q": "1:0:0.1"}, "never reaches its end"),
        ({"q": "0:1:1e-20"}, "the limit is 10,000"),
        ({"q": "0:1:0.001", "size": "3:100"}, "98,098 combinations"),
        ({"q": "0.5,2"}, "q=2 will not do"),
        ({"q": "0.5,.50"}, "one value twice"),
        ({"q": []}, "needs from 1"),
    ],
)
def test_bad_sweeps_are_refused_before_any_trial(settings, expected):
    with pytest.raises(ponder.InputError, match=expected):
        ponder.compare("ship", "bot1", settings=settings, trials=10**9)


def test_options_sweep_too():
    assert variants_of("a.py:Bot:depth=1:2,bold=true,false") == [
        f"a.py:Bot:depth={depth},bold={bold}" for depth in "12" for bold in ("true", "false")
    ]


def doors(**options):
    return ponder.compare(
        "examples/doors.py", ["examples/listener.py:lead=1,2"], **{"seed": 1, "trials": 60, **options}
    )


def test_a_point_of_a_sweep_is_that_comparison_alone():
    swept, alone = doors(settings={"accuracy": "0.6,0.9"}), doors(settings={"accuracy": 0.9})
    assert [(each["agent"][-1], each["settings"]["accuracy"]) for each in swept.records] == [
        ("1", 0.6), ("2", 0.6), ("1", 0.9), ("2", 0.9)
    ]  # fmt: skip
    assert [each["versus"] for each in swept.records[2:]] == [each["versus"] for each in alone.records]
    assert swept.overall[0]["mean"] == pytest.approx(np.mean([each["mean"] for each in swept.records[::2]]))


def test_repeating_the_same_worlds_does_not_narrow_the_overall_interval():
    once, often = doors(), doors(settings={"accuracy": "0.85:0.85001:0.000001"})
    assert np.diff(often.overall[0]["ci"]) == pytest.approx(np.diff(once.records[0]["ci"]), rel=0.01)


def test_the_telling_loss_is_replayed_by_its_command(ponder_):
    import shlex

    comparison = doors(settings={"accuracy": "0.7,0.8"})
    loss = comparison.records[2]["telling_loss"]
    (record,) = ponder_(*shlex.split(loss["command"])[1:], "--json").records
    assert (record["score"], record["outcome"]) == (loss["score"], "tiger")
    assert (loss["rival"][-1], loss["best"] > 0) == ("2", True)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_tables(library, tmp_path):
    module = pytest.importorskip(library)
    for comparison in (
        doors(settings={"accuracy": [0.6, 0.9]}),
        doors(settings={"accuracy": [0.6, 0.9]}, out=tmp_path),
    ):
        trials, summary = (getattr(comparison, f"to_{library}")(summary=each) for each in (False, True))
        assert list(trials.columns) == ["agent", "trial", "score", "outcome", "steps", "accuracy"]
        assert (len(trials), trials["score"].mean()) == (240, pytest.approx(summary["mean"].mean()))
    written = module.read_csv(tmp_path / "trials.csv")
    assert all(list(written[name]) == list(trials[name]) for name in trials.columns)
