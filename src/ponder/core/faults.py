"""What can go wrong with an agent that is graded, and what the tests of its methods found."""

from typing import NamedTuple

FAULTS = TIMEOUT, ERROR, INVALID = "timeout", "error", "invalid"


class Fault(BaseException):
    """Ends one episode. It is no Exception, so that nothing on the way takes it for a bug of the game's."""

    def __init__(self, outcome: str, message: str, trace: str = "") -> None:
        super().__init__(outcome, message, trace)
        self.outcome, self.message, self.trace = outcome, message, trace


class MethodResult(NamedTuple):
    name: str
    passed: int
    cases: int
    failure: str = ""
    """The simplest failed case, in plain words."""
