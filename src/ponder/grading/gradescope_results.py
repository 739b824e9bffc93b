"""One submission's marks as Gradescope's results.json."""

import json
import math
from dataclasses import replace
from functools import cached_property
from typing import Any

from ponder.core.faults import TIMEOUT, MethodResult
from ponder.grading.assignment import Assignment
from ponder.grading.feedback import feedback_of
from ponder.grading.grade import fault_score_of
from ponder.grading.marks import Marks
from ponder.grading.results import records_of
from ponder.grading.rubric import Item, Rubric
from ponder.view.text import printable

MOST_CHARACTERS = 20_000
# By default Gradescope would read the output, which a student's code writes, as HTML.
AS_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


class Scorer:
    def __init__(self, assignment: Assignment, rubric: Rubric) -> None:
        self.assignment, self.rubric = assignment, rubric

    @cached_property
    def _fault_score(self) -> float:
        return fault_score_of(self.assignment, self.rubric)

    def results(self, marks: Marks, why_unfinished: str = "", seconds: float = 0) -> bytes:
        """Trials that are still to be played count as faults."""
        marks = self._completed(marks, why_unfinished)
        (record,) = records_of(self.assignment, [marks], self.rubric, self._fault_score)
        mean = round(float(record["mean"] if math.isfinite(record["mean"]) else self._fault_score), 4)
        results = {
            "score": mean if record["points"] is None else record["points"],
            "execution_time": round(seconds),
            "output": _cut(f"The mean score is {mean:z,.6g}.\n{feedback_of(marks)}"),
            **AS_TEXT,
            "stdout_visibility": "hidden",
            "tests": [*map(_item, self.rubric.items(record, marks)), *map(_method, marks.methods)],
            "leaderboard": [{"name": "Mean score", "value": mean, "order": "desc"}],
        }
        return json.dumps(results, allow_nan=False, indent=1).encode()

    def _completed(self, marks: Marks, why: str) -> Marks:
        if not (left := self.assignment.trials - len(marks.scores)):
            return marks
        return replace(
            marks,
            scores=[*marks.scores, *[None] * left],
            outcomes=marks.outcomes + [TIMEOUT] * left,
            steps=marks.steps + [0] * left,
            stopped=f"{why} The {left:,} left unplayed count as faults.",
        )


def _item(item: Item) -> dict[str, Any]:
    return {"name": item.name, "score": item.points, "max_score": item.most, "output": item.detail}


def _method(method: MethodResult) -> dict[str, Any]:
    return {
        "name": f"Method {method.name}",
        "status": "passed" if method.passed == method.cases else "failed",
        "output": _cut(
            printable(f"{method.passed} of {method.cases} cases passed.\n{method.failure}".strip())
        ),
    }


def _cut(text: str) -> str:
    return text[:MOST_CHARACTERS] + "\n[The rest was left out.]" * (len(text) > MOST_CHARACTERS)
