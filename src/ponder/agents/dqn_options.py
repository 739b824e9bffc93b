"""DQN's options, which can be listed and checked without PyTorch."""

from collections.abc import Callable

from ponder.core.settings import Setting, literal, one_of, probability, whole_number

ENVIRONMENTS = 512
"""How many games to practise on at once. DQN works with any number."""


def _above_zero(most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        value = literal(text)
        if type(value) not in (int, float) or not 0 < value <= most:
            raise ValueError(f"It must be a number above 0, and at most {most:g}.")
        return float(value)

    return parse


OPTIONS = [
    Setting("discount", "What a reward one step later is worth", 0.9, probability()),
    Setting("rate", "Adam's learning rate at the start; it falls to 0", 0.004, _above_zero(1)),
    Setting("epsilon", "The share of random actions; it falls to 0", 0.01, probability()),
    Setting("width", "Units in each hidden layer", 96, whole_number(1, 4096)),
    Setting("layers", "Hidden layers", 3, whole_number(0, 8)),
    Setting("batch", "Transitions in one update", 512, whole_number(1, 65_536)),
    Setting("reuse", "How often a transition is learnt from, on average", 1.0, _above_zero(256)),
    Setting("memory", "Transitions kept for replay", 100_000, whole_number(1, 100_000_000)),
    Setting("refresh", "Updates between copies to the target network", 20, whole_number(1)),
    Setting("inputs", "Observations are `centred` and scaled, or `raw`", "centred", one_of("centred", "raw")),
]
