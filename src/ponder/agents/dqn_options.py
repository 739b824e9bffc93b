"""DQN's options, which can be listed and checked without PyTorch."""

from ponder.core.settings import Setting, number, one_of, probability, whole_number

ENVIRONMENTS = 512
"""How many games to practise on at once. DQN works with any number."""

OPTIONS = [
    Setting("discount", "What a reward one step later is worth", 0.9, probability()),
    Setting("rate", "Adam's learning rate at the start; it falls to 0", 0.004, number(0, 1, is_above=True)),
    Setting("epsilon", "The share of random actions; it falls to 0", 0.01, probability()),
    Setting("width", "Units in each hidden layer", 96, whole_number(1, 4096)),
    Setting("layers", "Hidden layers", 3, whole_number(0, 8)),
    Setting("batch", "Transitions in one update", 512, whole_number(1, 65_536)),
    Setting("reuse", "How often a transition is learnt from, on average", 1.0, number(0, 256, is_above=True)),
    Setting("memory", "Transitions kept for replay", 100_000, whole_number(1, 100_000_000)),
    Setting("refresh", "Updates between copies to the target network", 20, whole_number(1)),
    Setting("inputs", "Observations are `centred` and scaled, or `raw`", "centred", one_of("centred", "raw")),
]
