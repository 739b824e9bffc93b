import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

import ponder
from ponder import InputError
from ponder.agents.greedy import GreedyPlayer
from ponder.arena import cluster, policies, sharing, tensor_files
from ponder.arena.contestants import Entry
from ponder.arena.experiment import Experiment, Field, Task
from ponder.arena.tensor_files import Contents

STORED, EXAMPLES = Path(__file__).parent / "stored", Path(__file__).parents[2] / "examples"
NETWORK, TABLE = STORED / "policy-1-dqn.safetensors", STORED / "policy-1-q-learning.safetensors"
JUGS = str(EXAMPLES / "jugs.py")


def play(agent, world="tensor-wumpus", **options):
    return next(iter(ponder.run(world, agent, **{"seed": 1} | options)))


def rewritten(path, source=NETWORK, arrays=None, **fields):
    old = tensor_files.read("policy", source)
    path.write_bytes(
        tensor_files.encode("policy", Contents({**old.arrays, **(arrays or {})}, {**old.fields, **fields}))
    )
    return path


def test_a_table_of_format_1_opens_and_plays():
    episode = play(TABLE, JUGS)
    assert (episode.outcome, len(episode.actions)) == ("solved", 6)  # the shortest


def test_a_network_of_format_1_opens_and_plays_without_torch():
    script = (
        "import sys; sys.modules['torch'] = None; import ponder, pathlib\n"
        "agent = pathlib.Path(sys.argv[1])\n"
        "runs = (ponder.run('tensor-wumpus', agent, seed=1, trial=each) for each in range(20))\n"
        "print(sum(episode.outcome == 'gold' for run in runs for episode in run))"
    )
    ran = subprocess.run([sys.executable, "-c", script, NETWORK], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert int(ran.stdout) >= 15  # random play finds about 5


def test_any_reader_sees_the_metadata():
    with safe_open(NETWORK, "numpy") as file:
        metadata = file.metadata()
    assert (metadata["format"], metadata["kind"], metadata["world"]) == ("1", '"dqn"', '"tensor-wumpus"')
    assert json.loads(metadata["actions"]) == ["up", "right", "down", "left"]


@pytest.mark.parametrize("source", [NETWORK, TABLE], ids=["network", "table"])
def test_every_flipped_bit_and_every_cut_is_noticed(tmp_path, source):
    data, dice, path = source.read_bytes(), random.Random(1), tmp_path / "bad.safetensors"
    header = 8 + int.from_bytes(data[:8], "little")
    for attempt in range(300):
        damaged = bytearray(data)
        at = dice.randrange(header if attempt % 3 else len(data))
        damaged[at] ^= 1 << dice.randrange(8)
        path.write_bytes(damaged if attempt % 5 else data[:at])
        with pytest.raises(InputError, match=r"bad\.safetensors"):
            policies.load(path, "")


def test_files_that_are_no_policy(tmp_path, monkeypatch):
    path = tmp_path / "other.safetensors"

    def refused(said, agent=path):
        with pytest.raises(InputError, match=said):
            play(agent)

    refused("other.safetensors: No such file")
    refused("or a folder with a policy.safetensors", tmp_path)
    refused("has to learn first", "dqn")
    save_file({"weight": np.zeros(3)}, path)
    refused("holds something else, not a policy")
    path.write_bytes(tensor_files.encode("checkpoint", Contents({}, {})))
    refused("holds a checkpoint, not a policy")
    refused("lacks the settings", rewritten(path, settings=3))
    refused("learnt by ppo.*Upgrade", rewritten(path, kind="ppo"))
    refused("not finite", rewritten(path, arrays={"bias.0": np.array([np.nan])}))
    refused("other.safetensors cannot play.*shape", rewritten(path, arrays={"gain": np.zeros(3)}))
    with monkeypatch.context() as patch:
        patch.setattr(tensor_files, "FORMAT", 2)
        path.write_bytes(tensor_files.encode("policy", Contents({}, {})))
    refused("has format 2.*Upgrade")


@pytest.mark.parametrize(
    ("name", "value", "trained"),
    [
        ("size", 5, 4),
        ("absent", 0, -1),
        ("unvisited", 0, -1),
        ("observe", "sensed", "all"),
        ("exit", True, False),
    ],
)
def test_a_setting_that_changes_the_observation_is_refused(name, value, trained):
    with pytest.raises(InputError, match=rf"policy-1-dqn.* Use --set {name}={trained}$"):
        play(NETWORK, settings={name: value})


@pytest.mark.parametrize(
    "settings", [{"pits": 1}, {"layouts": "test"}, {"explore_bonus": 2}, {"flat": True, "dtype": "float32"}]
)
def test_other_settings_are_free(settings):
    assert play(NETWORK, settings=settings).actions


def test_other_worlds_are_refused():
    with pytest.raises(InputError, match="trained on tensor-wumpus, and cannot play wumpus"):
        play(NETWORK, "wumpus")
    with pytest.raises(InputError, match=r"Use --set 'sizes=\[5, 3\]'$"):
        play(TABLE, JUGS, settings={"sizes": "7,3"})
    assert play(TABLE, JUGS, settings={"sizes": "[5, 3]"}).outcome == "solved"


def test_a_users_game_is_never_built_from_a_files_settings(tmp_path):
    built = []

    class Jugs:
        def __init__(self, path="mine"):
            built.append(path)

        start = actions = result = is_goal = list

    with pytest.raises(InputError, match="--set path=theirs"):
        play(rewritten(tmp_path / "named.safetensors", TABLE, settings={"path": "theirs"}), Jugs)
    assert set(built) == {"mine"}


def test_the_best_legal_action_is_taken():
    class Game:
        def actions(self, state):
            return state

    class Policy:
        def values(self, game, state):
            return np.array([9.0, -2.0, -1.0])

    player = GreedyPlayer(Policy(), ["a", "b", "c"])
    assert [player.choose(Game(), each) for each in ("cba", "z", "", "zbc")] == ["a", "z", None, "c"]
    assert (player.values, player.explain()) == ({"b": -2, "c": -1}, "Q-values: c -1, b -2.")


@pytest.mark.parametrize(
    ("agent", "world"), [(NETWORK, "tensor-wumpus"), (TABLE, JUGS)], ids=["cave", "jugs"]
)
def test_explaining_shows_q_values(agent, world):
    *steps, _ = play(agent, world, explain=True).record["explanation"]
    assert steps
    for step in steps:
        assert step["action"] == max(step["q_values"], key=step["q_values"].get)
        assert step["reason"].startswith(f"Q-values: {step['action']} ")


def test_a_stored_comparison_knows_the_policy_by_its_content(tmp_path, monkeypatch):
    monkeypatch.setattr("ponder.view.report.render", lambda *arguments: {})
    path, out = Path(shutil.copy(TABLE, tmp_path / "policy.safetensors")), tmp_path / "out"
    first = ponder.compare(JUGS, [tmp_path], seed=1, out=out)
    assert f"--agent {tmp_path} " in first.design.replay_command(0, 0, 0)
    assert ponder.compare(JUGS, [tmp_path], out=out).records == first.records
    rewritten(path, TABLE, note="changed")
    with pytest.raises(InputError, match="has since changed"):
        ponder.compare(JUGS, [tmp_path], out=out)


def test_other_processes_play_the_policy_as_it_was_read(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "SECONDS_WORTH_PROCESSES", -1)
    path = Path(shutil.copy(TABLE, tmp_path))
    experiment = Experiment(JUGS, (Entry(path),), ({},), 1, None)
    path.unlink()
    sent = cluster.unpack(cluster.pack(experiment))
    results = sharing.play_all(Field(sent), [Task(0, range(4))], 2, None)
    assert [steps for each in results for steps in each.batches[0].measures["steps"]] == [6] * 4
