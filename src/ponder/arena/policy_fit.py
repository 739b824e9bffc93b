"""Whether a policy would understand a stage: it must be shown what it was shown in practice."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from ponder.agents.outcomes import drawn_outcome
from ponder.agents.players import RandomPlayer
from ponder.arena.learners import LEARNERS
from ponder.arena.stage import Stage
from ponder.core.errors import PonderError
from ponder.core.game import CHANCE
from ponder.core.plain import plain
from ponder.core.settings import resolve
from ponder.native.origins import is_built_in
from ponder.view.results import setting_text

WALKS, STEPS_A_WALK, MOST_DRAWS = 3, 5, 1000


def mismatch(fields: Mapping[str, Any], stage: Stage) -> str:
    """Why a policy with this metadata may not play here, if so."""
    if fields["world"] != stage.world.name:
        return f"was trained on {fields['world']}, and cannot play {stage.world.name}."
    now = plain(stage.public_settings())
    changed = {name: each for name, each in fields["settings"].items() if now.get(name, each) != each}
    # Only Ponder's own games are built from a file's settings: a user's might open a file that one names.
    if is_ours := bool(stage.world.episodes and is_built_in(type(stage.game))):
        changed = {name: each for name, each in changed.items() if _shows(stage, fields["kind"], name, each)}
    if not changed:
        return ""
    text = setting_text if is_ours else str
    before = ", ".join(f"{name}={text(each)}" for name, each in changed.items())
    advice = [
        f"no {name}" if each is None and is_ours else shlex.join(["--set", f"{name}={text(each)}"])
        for name, each in changed.items()
    ]
    after = ", ".join(f"{name}={text(now[name])}" for name in changed)
    return f"was trained with {before}, and would misread a game with {after}. Use {' '.join(advice)}"


def first_choice(stage: Stage) -> tuple[Any, Any]:
    """The game, and a state in which chance has had its say."""
    game, state = stage.start(0)
    return game, _after_chance(game, state)


def _after_chance(game: Any, state: Any) -> Any:
    for _ in range(MOST_DRAWS * hasattr(game, "outcomes")):
        if game.is_over(state) or game.player(state) != CHANCE:
            break
        state = game.result(state, drawn_outcome(game, state, 0.5))
    return state


def _shows(stage: Stage, kind: str, name: str, value: Any) -> bool:
    """Whether giving a setting this value changes what an agent sees of the same states."""
    world, sight = stage.world, LEARNERS[kind].sight
    assert world.episodes
    try:
        own = resolve(world.settings, {} if value is None else {name: setting_text(value)}, world.name)
        other = world.episodes.game(stage.settings | {name: own[name]})
        return any(sight(other, state) != sight(stage.game, state) for state in _some_states(stage))
    except (PonderError, ValueError, LookupError):
        return True


def _some_states(stage: Stage) -> Iterator[Any]:
    dice = RandomPlayer()
    for trial in range(WALKS):
        game, state = stage.start(trial)
        dice.begin(game, state, trial)
        for _ in range(STEPS_A_WALK):
            yield (state := _after_chance(game, state))
            if game.is_over(state):
                break
            state = game.result(state, dice.choose(game, state))
