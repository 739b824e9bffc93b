"""The Wumpus worlds: scores, games a second, inference, and what a Python agent costs."""

import statistics

import ponder
from benchmarks.harness import Row, best_of, timed
from ponder.worlds.caves import Reasoner, Wampa, Wumpus, build
from ponder.worlds.caves.terms import FORWARD, LEFT, RIGHT

CAVES, LOOKAHEAD_CAVES, SEED = 3_000_000, 300_000, 2027
TARGETS = {"logic": (257.2, 400), "expected-utility": (259.3, 100)}


def compare(world, *agents, **options):
    return ponder.compare(world, agents, **{"seed": SEED, "threads": 1, **options})


def interval(gap):
    return f"{gap.get('mean', gap.get('difference')):.2f} ± {(gap['ci'][1] - gap['ci'][0]) / 2:.2f}"


def wumpus(options):
    for agent, (least, thousands) in TARGETS.items():
        compare("wumpus", agent, trials=1)
        comparison, seconds = timed(lambda agent=agent: compare("wumpus", agent, trials=CAVES))
        record, rate = comparison[agent], CAVES / seconds / 1000
        deaths = sum(record["outcomes"].get(each, 0) for each in ("pit", "wumpus"))
        measured = f"{interval(record)}, {deaths:,} deaths"
        yield Row(f"wumpus, `{agent}`: mean of 3 M caves", measured, str(least), record["mean"] >= least)
        yield Row("its games a second", f"{rate:.0f} k", f"{thousands} k", rate >= thousands)
    slow = "expected-utility:lookahead=true"
    record = compare("wumpus", slow, "expected-utility", trials=LOOKAHEAD_CAVES)[slow]
    rate = LOOKAHEAD_CAVES / record["seconds"] / 1000
    yield Row(
        "what lookahead adds, on 300 k caves",
        f"{interval(record['versus']['expected-utility'])}, at {rate:.1f} k/s",
    )
    yield Row(
        "`cautious`: mean of 3 M caves", interval(compare("wumpus", "cautious", trials=CAVES)["cautious"])
    )
    known = compare("wumpus", *TARGETS, trials=CAVES, settings={"size": "4x4"}, regret=True)
    for agent in TARGETS:
        yield Row(f"size=4x4: the regret of `{agent}`", interval(known[agent]["regret"]))


def course(options):
    episodes = list(ponder.run("wampa", map=options.data / "wampa"))
    total = sum(each.score for each in episodes if each.outcome == "rescued")
    yield Row("wampa, `logic`: the course's S1 to S6", f"{total:,}", "5,750", total >= 5750)


def inference(options):
    """A staircase through a 30x30 cave, with pits close by on both sides."""
    pits = [room for x in range(1, 29) for room in [(x + 1, x - 1), (x - 1, x)][: 1 + x % 2]]
    for game in Wumpus(), Wampa():
        state = game.start_on(build((30, 30), (25, 26), (29, 0), [each for each in pits if each != (25, 26)]))
        reasoner, times = Reasoner(game, game.percept(state)), []
        for action in [RIGHT] * isinstance(game, Wampa) + [FORWARD, LEFT, FORWARD, RIGHT] * 29:
            state = game.result(state, action)

            def move(action=action, percept=game.percept(state), reasoner=reasoner):  # noqa: B008
                reasoner.observe(action, percept)
                return reasoner.room(0, 0)

            if action == FORWARD:
                times.append(timed(move)[1])
            else:
                move()
        assert not game.is_over(state)
        slowest, name = statistics.median(times[-6:]) * 1000, type(game).__name__.lower()
        work = f"inference in {name}, 30x30, {len(reasoner.frontier())} frontier rooms"
        yield Row(work, f"{slowest:.2f} ms a move", "1 ms", slowest <= 1)


class Turner:
    def __init__(self, steps):
        self.left = steps

    def act(self, percept):
        self.left -= 1
        return "left" if self.left else "climb"


def python_agents(options):
    for steps, trials in (15, 50_000), (500, 2000):
        agent = type(
            "Turner", (Turner,), {"__init__": lambda self, steps=steps: Turner.__init__(self, steps)}
        )

        def alone(agent=agent, trials=trials):
            for _ in range(trials):
                act = agent().act
                while act(None) != "climb":
                    pass

        whole = best_of(lambda agent=agent, trials=trials: compare("wumpus", agent, trials=trials))[1]
        added = (whole - best_of(alone)[1]) / steps / trials * 1e6
        yield Row(
            f"added to a Python agent, in games of {steps} steps",
            f"{added:.1f} µs a step",
            "3 µs",
            added <= 3,
        )
