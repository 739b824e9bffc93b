"""One submission's marks as plain text, for its student."""

from collections import Counter
from textwrap import indent

from ponder.core.faults import MethodResult
from ponder.grading.marks import Incident, Marks
from ponder.view.text import count, printable


def feedback_of(marks: Marks) -> str:
    """Its outcomes, its faults with their tracebacks, its methods' results, and what it printed."""
    outcomes = ", ".join(f"{name} ({times:,})" for name, times in Counter(marks.outcomes).most_common())
    parts = [f"{count(len(marks.outcomes), 'episode')}: {outcomes or 'none was played'}."]
    parts += map(_incident, marks.incidents)
    if marks.stopped:
        parts.append(f"Stopped early: {marks.stopped}")
    if marks.methods:
        parts.append("\n".join(["Methods:", *map(_method, marks.methods)]))
    if marks.output.strip():
        parts.append(f"The start of what it printed:\n{indent(marks.output.rstrip(), '  ')}")
    return printable("\n\n".join(parts))


def _incident(incident: Incident) -> str:
    heading = (
        f"Fault ({incident.outcome}) in {count(incident.times, 'episode')}, first in trial {incident.trial}"
    )
    return f"{heading}: {incident.message}\n{indent(incident.trace, '  ')}".rstrip()


def _method(result: MethodResult) -> str:
    verdict = "ok" if result.passed == result.cases else "FAILED"
    line = f"  {verdict:6} {result.name}: {result.passed} of {count(result.cases, 'case')}"
    return f"{line}\n{indent(result.failure, ' ' * 9)}".rstrip()
