from ponder.core.thought import Thought
from ponder.view.mind import mind_of
from ponder.view.text import count, percent


def test_only_a_certainty_is_shown_as_one():
    assert [*map(percent, (0, 0.001, 0.5, 0.999, 1))] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_plurals():
    assert [count(1, "box"), count(2, "box"), count(1200, "push")] == ["1 box", "2 boxes", "1,200 pushes"]


def test_a_large_whole_number_keeps_its_digits():
    mind = mind_of(None, Thought("", None, {"key": 2**60 + 1}))
    assert mind["figures"] == [["Key", "1,152,921,504,606,846,977"]]
