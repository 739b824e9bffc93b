import asyncio
import json
import threading
from pathlib import Path

import ponder
from ponder.web.jobs import Jobs

DOORS = str(Path(__file__).parents[2] / "examples" / "doors.py")


def test_cancelling_ends_an_agents_endless_loop_and_frees_other_agents():
    thinking = threading.Event()

    class Stubborn:
        def act(self, percept):
            while True:
                try:
                    thinking.set()
                except Exception:
                    continue

    class Quick:
        def act(self, percept):
            return "left"

    async def cancelled():
        jobs, lines = Jobs(), b""
        async for more in jobs.run("job", lambda send: list(ponder.run(DOORS, Stubborn))):
            lines += more
            if thinking.is_set():
                jobs.cancel("job")
        return [json.loads(each) for each in lines.splitlines()]

    assert {"cancelled": True} in asyncio.run(cancelled())
    assert [each.actions for each in ponder.run(DOORS, Quick)] == [["left"]]
