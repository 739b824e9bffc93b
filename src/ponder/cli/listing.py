"""`ponder list`"""

import inspect
from collections.abc import Iterable
from typing import Annotated, Any

from cyclopts import Parameter

from ponder.cli import completers
from ponder.cli.options import Json
from ponder.cli.output import printing
from ponder.core.settings import Setting


def list_worlds(
    world: Annotated[
        str | None,
        Parameter(help="Only this world, which may be your file.py:Class.", completer=completers.worlds),
    ] = None,
    /,
    *,
    json: Json = False,
) -> None:
    """Show the worlds, with their settings, heuristics and agents.

    ponder list
    ponder list ship
    """
    from ponder.agents.catalog import SOLVERS
    from ponder.arena.contestants import agents_of, default_of, names_for
    from ponder.arena.deciders import DECIDERS, options_of
    from ponder.arena.learners import LEARNERS
    from ponder.worlds.catalog import BUILT_IN, find_world

    with printing(json) as printer:
        for found in map(find_world, [world] if world else BUILT_IN):
            record = {
                "name": found.name,
                "summary": found.summary,
                "settings": {each.name: _default(each) for each in found.settings},
                "heuristics": list(found.heuristics),
                "agents": names_for(found),
            }
            heuristics = [_row(name, _summary(each)) for name, each in found.heuristics.items()]
            sections = ["  Settings (--set name=value)", *_rows(found.settings)] * bool(found.settings)
            sections += ["  Heuristics (--heuristic name)", *heuristics] * bool(heuristics)
            if found.episodes:
                sections.append(f"  Agents (--agent name:option=value); the default is {default_of(found)}")
                for name in (each for each in names_for(found) if each in DECIDERS):
                    sections.append(
                        _row(name, f"Options: {', '.join(each.name for each in options_of(name))}")
                    )
                for name, agent in agents_of(found).items():
                    sections += [_row(name, agent.summary), *(f"  {row}" for row in _rows(agent.options))]
                if found.episodes.maps and found.episodes.maps.built_in:
                    sections.append(f"  Maps (--map name): {', '.join(found.episodes.maps.built_in)}")
            printer.result(record, "\n".join([f"{found.name}: {found.summary}", *sections, ""]))
        printer.remark("Agents, for any puzzle (--agent name:option=value)")
        for name, (kind, settings) in SOLVERS.items():
            printer.remark("\n".join([_row(name, _summary(kind)), *(f"  {row}" for row in _rows(settings))]))
        printer.remark("\nAgents that learn, for any world (ponder train --agent name:option=value)")
        for name, learner in LEARNERS.items():
            options = (f"  {row}" for row in _rows(learner.options))
            printer.remark("\n".join([_row(name, learner.summary), *options]))


def _default(setting: Setting) -> Any:
    return None if setting.default is inspect.Parameter.empty else setting.default


def _rows(settings: Iterable[Setting]) -> list[str]:
    return [
        _row(
            each.name,
            each.help + f" (default: {str(each.default)[:60]})" * (str(_default(each)) not in ("None", "")),
        )
        for each in settings
    ]


def _row(name: str, text: str) -> str:
    return f"    {name:<17} {text}".rstrip()


def _summary(thing: Any) -> str:
    return (thing.__doc__ or "").strip().partition("\n")[0].partition(". ")[0].removesuffix(".")
