import base64
import http.client
import json
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil
import pytest

import ponder
from ponder.web.offers import Offers


def ask(address, path="/", body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    headers = {"Content-Type": "application/json"} | {
        key.replace("_", "-"): each for key, each in headers.items()
    }
    connection.request("GET" if body is None else "POST", path, body, headers)
    reply = connection.getresponse()
    return reply.status, reply.read().decode()


def order(address, **fields):
    lines = ask(address, "/api/work", json.dumps(fields))[1].splitlines()
    return {key: value for line in lines for key, value in json.loads(line).items()}


def test_it_listens_on_loopback_alone(address):
    servers = [each for each in psutil.Process().children() if "serve" in each.cmdline()]
    listening = [
        each.laddr for server in servers for each in server.net_connections() if each.status == "LISTEN"
    ]
    assert listening == [("127.0.0.1", urlsplit(address).port)]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example:80"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
    ids=str,
)
def test_a_foreign_request_is_refused(address, headers):
    assert ask(address, "/api/worlds")[0] == 200
    assert ask(address, "/api/worlds", **headers)[0] == ask(address, "/api/work", "{}", **headers)[0] == 403


def test_a_request_cannot_name_code_or_a_path(address, folder):
    trap, mark = folder / "trap.py", folder / "sprung"
    trap.write_text(f"open({str(mark)!r}, 'w')\ndef h(*_): return 0\n")
    (folder / "secret.txt").write_text("@.G\n.W.\n...")
    puzzle, match = (order(address, do="open", world=each)["table"] for each in ("npuzzle", "connect4"))
    for fields in [
        {"do": "open", "world": "trap.py"},
        {"do": "preview", "world": str(trap)},
        {"do": "open", "world": "connect4", "opponent": "trap.py"},
        {"do": "open", "world": "tensor-wumpus", "settings": {"size": 3}, "map": "secret.txt"},
        {"do": "open", "world": "npuzzle", "settings": {"goal": "secret.txt"}},
        {"do": "agent", "table": puzzle, "agent": "astar:heuristic=trap.py:h"},
        {"do": "agent", "table": puzzle, "agent": "shouter.py:a=1"},
        {"do": "agent", "table": match, "agent": "mcts:rollout=trap.py"},
        {"do": "race", "table": match, "agents": [str(trap)]},
        {
            "do": "open",
            "world": "wampa",
            "file": {"name": "../x.py", "data": base64.b64encode(trap.read_bytes()).decode()},
        },
    ]:
        assert "@.G" not in order(address, **fields)["error"]
    assert not mark.exists()
    assert ask(address, "/page/../../../core/errors.py")[0] == 404


def test_the_page_cannot_name_a_file_to_a_users_game(tmp_path, monkeypatch):
    @dataclass
    class Reader:
        path: str = "words.txt"
        size: object = 3
        board: str = "A.B / ..*"

        def start(self):
            return 0

    offers = Offers([Reader], [], None, {})
    assert offers.stage("Reader", {"size": "4"}, 0, None, None).settings["size"] == 4
    for asked in {"path": "1"}, {"size": "'secret.txt'"}, {"size": "secret"}:
        with pytest.raises(ponder.InputError, match="only numbers"):
            offers.stage("Reader", asked, 0, None, None)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").touch()
    assert offers.stage("Reader", {"board": "*C. / ..."}, 0, None, None).settings["board"] == "*C. / ..."
    for text in "notes", "new.txt", "a/b", "/ a", ".. / a", "C:a", "a\\b", "~", "":
        with pytest.raises(ponder.InputError, match="might name a file"):
            offers.stage("Reader", {"board": text}, 0, None, None)
    with pytest.raises(ponder.InputError, match=r"cannot add \("):
        offers.stage("Reader", {"board": "f(1)"}, 0, None, None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"world": "shipp"}, "Did you mean 'ship'"),
        ({"world": "ship", "settings": {"q": 7}}, "from 0 to 1"),
        ({"world": "ship", "seed": "x"}, "whole number"),
        ({"world": "ship", "trial": "x"}, "needs trial"),
        ({"world": "ship", "moves": [0, 9]}, "Move 2"),
        ({"world": "connect4", "seat": 2}, "no seat 2"),
        ({"world": "2048", "file": {"name": "a", "data": ""}}, "reads no files"),
        ({"world": "ship", "file": {"name": "my ship.txt", "data": "QA=="}}, "my_ship.txt: a ship needs"),
    ],
)
def test_a_bad_order_is_explained(address, fields, cause):
    assert cause in order(address, do="open", **fields)["error"]


def test_a_request_has_a_limit_and_a_form(address):
    assert "8 MB" in ask(address, "/api/work", " " * 12_300_000)[1]
    assert ask(address, "/api/work", "[" * 100_000)[0] == 400
    assert ask(address, "/api/work", "{}", Content_Type="text/plain")[0] == 400


def test_an_address_repeats_the_opponents_moves_too(address):
    table = order(address, do="open", world="connect4", opponent="random", seat=1, seed="1")["table"]
    played = order(address, do="move", table=table, at=1, action="4")
    again = order(
        address, do="open", world="connect4", opponent="random", seat=1, seed="2", moves=played["moves"]
    )
    assert len(played["moves"]) == 3
    assert again["moves"] == played["moves"]
    assert order(address, do="undo", table=table, at=3)["moves"] == played["moves"][:1]


def test_a_port_in_use_and_a_missing_file_are_named(ponder_):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another" in ponder_("serve", "--port", taken.getsockname()[1]).errors
    assert "nowhere.py: No such file" in ponder_("serve", "--agent", "nowhere.py").errors
