"""Carries out the page's orders on its tables, and reports positions and standings."""

import random
import secrets
import threading
from collections import OrderedDict
from typing import Any, TypeVar

from ponder.arena.playing import Session
from ponder.arena.problems import DEFAULT
from ponder.arena.seeds import settle_seed
from ponder.core.errors import InputError, unknown
from ponder.core.game import starts_from_seed
from ponder.core.thought import Thought
from ponder.view.frames import Reel
from ponder.web.jobs import Send
from ponder.web.offers import Offers
from ponder.web.table import Show, Table

MOST_TABLES, MOST_RACERS, MOST_CHOICES, MOST_NAMES = 32, 6, 500, 5000
ARROWS = {"ArrowUp": "up", "ArrowDown": "down", "ArrowLeft": "left", "ArrowRight": "right"}
PREVIEW_SEED, PREVIEW_MOVES = 3, 14
Order = dict[str, Any]
Value = TypeVar("Value")


class Desk:
    def __init__(self, offers: Offers) -> None:
        self._offers, self._lock = offers, threading.Lock()
        self._idle = OrderedDict[str, Table]()  # a table is taken out while an order is at work on it

    def handle(self, order: Order, send: Send) -> None:
        kind = _field(order, "do", str)
        if kind == "preview":
            return self._preview(order, send)
        if kind == "open":
            return self._open(order, send)
        name = _field(order, "table", str)
        with self._lock:
            table = self._idle.pop(name, None)
        if table is None:
            return send({"gone": True})
        table.show = _shower(send, 0)
        try:
            self._carry_out(kind, table, order, send)
        finally:
            self._put_back(name, table, send)

    def _carry_out(self, kind: str, table: Table, order: Order, send: Send) -> None:
        at, world = _field(order, "at", int, 0), table.stage.world
        if kind == "move":
            table.move(at, _field(order, "action", str))
        elif kind == "undo":
            table.undo(at)
        elif kind == "hint":
            send({"note": table.hint(at)})
        elif kind == "agent":
            send({"note": table.hand_over(at, self._offers.entry(world, _field(order, "agent", str)))})
        elif kind == "race":
            entries = [self._offers.entry(world, str(each)) for each in _field(order, "agents", list)]
            if not 1 <= len(entries) <= MOST_RACERS:
                raise InputError(f"Choose from 1 to {MOST_RACERS} agents.")
            for track, entry in enumerate(entries):
                own = Table(table.stage, table.trial, table.seat, table.opponent, _shower(send, track))
                own.begin()
                note = own.hand_over(0, entry)
                send({"track": track, "summary": note or own.session.standing()})
        else:
            raise unknown("order", kind, ["open", "move", "undo", "hint", "agent", "race", "preview"])

    def _open(self, order: Order, send: Send) -> None:
        settings = {str(name): str(text) for name, text in _field(order, "settings", dict, {}).items()}
        upload, moves = _field(order, "file", dict, {}), _field(order, "moves", list, [])
        if (upload and upload.keys() != {"name", "data"}) or not all(type(each) is int for each in moves):
            raise InputError("This address is damaged.")
        seed, map = settle_seed(_field(order, "seed", str, "")[:100] or None), _field(order, "map", str, "")
        stage = self._offers.stage(_field(order, "world", str), settings, seed, map or None, upload or None)
        (trial,), seat = stage.chosen_trials(_field(order, "trial", int, 0)), _field(order, "seat", int, 0)
        if not 0 <= seat < stage.seats:
            raise InputError(f"There is no seat {seat}: this game has {stage.seats}, numbered from 0.")
        opponent = self._offers.entry(stage.world, _field(order, "opponent", str, DEFAULT))
        table = Table(stage, trial, seat, opponent, _shower(send, 0))
        table.begin(moves)
        count, game = stage.fixed_trials() or 0, table.session.game
        is_drawn = stage.world.episodes is not None or starts_from_seed(game)
        opened = {
            "seed": str(seed),
            "hasSeed": is_drawn or not count,
            "names": [stage.name(each) for each in range(min(count, MOST_NAMES))],
            "seats": stage.seats,
            "skipped": stage.skipped[:3],
        }
        send({"opened": opened})
        self._put_back(secrets.token_urlsafe(), table, send)

    def _put_back(self, name: str, table: Table, send: Send) -> None:
        session = table.session
        send({"table": name, "moves": table.moves, "standing": session.standing() * session.is_over()})
        with self._lock:
            self._idle[name] = table
            if len(self._idle) > MOST_TABLES:
                self._idle.popitem(last=False)

    def _preview(self, order: Order, send: Send) -> None:
        """A position from a little random play."""
        stage = self._offers.stage(_field(order, "world", str), {}, PREVIEW_SEED, None, None)
        opponent, thoughts = self._offers.entry(stage.world, "random"), list[Thought]()
        table = Table(
            stage, (stage.fixed_trials() or 1) // 2, 0, opponent, lambda *shown: thoughts.append(shown[2])
        )
        table.begin()
        dice = random.Random(PREVIEW_SEED)
        while len(table.moves) < PREVIEW_MOVES and not table.session.is_over() and table.session.choices():
            table.move(len(table.moves), dice.choice(table.session.choices())[0])
        send({"track": 0, "at": 0, "frame": Reel().frame(None, thoughts[-1])})


def _shower(send: Send, track: int) -> Show:
    reel = Reel()

    def show(at: int, action: str | None, thought: Thought, ours: Session | None) -> None:
        if action is not None and reel.is_full():
            raise InputError("This is as much as the page can hold.")
        frame = reel.frame(action, thought)
        if ours and not ours.is_over():
            frame["choices"] = [name for name, _ in ours.choices()[:MOST_CHOICES]]
            frame["arrows"] = {key: found[0] for key, way in ARROWS.items() if (found := ours.find(way))}
        send({"track": track, "at": at, "frame": frame})

    return show


def _field(order: Order, name: str, kind: type[Value], default: Value | None = None) -> Value:
    value = default if order.get(name) is None else order[name]
    if not isinstance(value, kind):
        raise InputError(f"This request needs {name} as {kind.__name__}.")
    return value
