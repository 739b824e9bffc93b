import os
import re
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

import ponder
from ponder.worlds import TensorWumpus

NAME = "ponder.gym:TensorWumpus-v0"
EVERYTHING = {"exit": True, "observe": "sensed", "wumpus_moves": True, "explore_bonus": 2, "unvisited": 0}
VARIANTS = [{}, {"size": 5, "flat": True, "dtype": "float32"}, {"size": 8, "pits": 6, **EVERYTHING}]


def trace(envs, steps, seed=7):
    dice = np.random.default_rng(0)
    actions = dice.integers(0, 4, (20_000, steps))[: envs.num_envs].T
    return [envs.reset(seed=seed)[:1], *(envs.step(each)[:4] for each in actions)]


def assert_same(first, second, part=slice(None)):
    for these, those in zip(first, second, strict=True):
        for this, that in zip(these, those, strict=True):
            assert np.array_equal(this, that[part])


@pytest.mark.parametrize("settings", VARIANTS)
def test_gymnasium_finds_nothing_to_warn_of(settings):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(NAME, **settings).unwrapped)


@pytest.mark.parametrize("settings", VARIANTS)
def test_compiled_caves_follow_the_interpreted_rules(settings):
    game, env, dice = TensorWumpus(**settings), gymnasium.make(NAME, **settings), np.random.default_rng(1)
    for seed in range(150):
        state, (seen, _) = game.start(seed), env.reset(seed=seed)
        assert np.array_equal(seen, game.observation(state))
        while not game.is_over(state):
            before, state = state, game.result(state, action := int(dice.integers(4)))
            seen, reward, ended, truncated, info = env.step(action)
            assert np.array_equal(seen, game.observation(state))
            assert (reward, ended, truncated) == (state.score - before.score, game.is_over(state), False)
        assert info == {"outcome": game.outcome(state)}


@pytest.mark.parametrize("settings", VARIANTS)
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_vector_equals_gymnasiums_own_of_single_caves(mode, settings):
    native = gymnasium.make_vec(NAME, 9, autoreset_mode=mode, **settings)
    plain = gymnasium.make_vec(NAME, 9, "sync", vector_kwargs={"autoreset_mode": mode}, **settings)
    assert native.metadata["autoreset_mode"] == mode
    assert (native.observation_space, native.action_space) == (plain.observation_space, plain.action_space)
    assert_same(trace(native, 150), trace(plain, 150))
    assert np.array_equal(native.reset()[0], plain.reset()[0])


def test_the_last_observation_comes_in_the_info_when_a_step_also_resets():
    same, following = (gymnasium.make_vec(NAME, 50, autoreset_mode=each) for each in ("SameStep", "NextStep"))
    same.reset(seed=1), following.reset(seed=1)
    (last, _, ended, *_), info = following.step([1] * 50), same.step([1] * 50)[4]
    assert ended.any()
    assert np.array_equal(info["_final_obs"], ended)
    assert np.array_equal(info["final_obs"][ended], last[ended])


def test_without_autoreset_a_mask_chooses_the_caves_to_reset():
    mode = {"autoreset_mode": AutoresetMode.DISABLED}
    native, plain = (
        gymnasium.make_vec(NAME, 30, **mode),
        gymnasium.make_vec(NAME, 30, "sync", vector_kwargs=mode),
    )
    assert np.array_equal(
        native.reset(seed=list(range(30, 0, -1)))[0], plain.reset(seed=list(range(30, 0, -1)))[0]
    )
    for actions in np.random.default_rng(2).integers(0, 4, (20, 30)):
        assert_same([native.step(actions)[:4]], [result := plain.step(actions)[:4]])
        if result[2].any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                native.step(actions)
            assert np.array_equal(
                *(each.reset(options={"reset_mask": result[2]})[0] for each in (native, plain))
            )


def test_a_seed_fixes_each_cave_whatever_the_batch_or_threads():
    whole = trace(gymnasium.make_vec(NAME, 17_001, threads=1), 25)
    assert_same(trace(gymnasium.make_vec(NAME, 17_001, threads=2), 25), whole)
    assert_same(trace(gymnasium.make_vec(NAME, 300), 25), whole, slice(300))


def test_returned_arrays_are_left_alone_unless_copy_is_off():
    for copy in True, False:
        envs = gymnasium.make_vec(NAME, 64, copy=copy)
        envs.reset(seed=1)
        first = envs.step([1] * 64)[:4]
        kept = [each.copy() for each in first]
        envs.step([2] * 64)
        assert all(map(np.array_equal, first, kept)) == copy


@pytest.mark.parametrize("count", [3, 17_001])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda actions: np.append(actions[1:], 4), "was given the action 4"),
        (lambda actions: np.append(actions[1:], -1), "was given the action -1"),
        (lambda actions: actions[1:], "must have the shape"),
        (lambda actions: actions[:, None], "must have the shape"),
        (lambda actions: actions + 0.5, "dtype float64"),
    ],
)
def test_wrong_actions_are_refused_and_change_nothing(count, spoil, cause):
    hurt, spared, actions = (
        gymnasium.make_vec(NAME, count),
        gymnasium.make_vec(NAME, count),
        np.ones(count, int),
    )
    hurt.reset(seed=1), spared.reset(seed=1)
    with pytest.raises(ponder.InputError, match=cause):
        hurt.step(spoil(actions))
    assert_same([hurt.step(actions.astype(np.uint8))[:4]], [spared.step(actions)[:4]])


def test_other_mistakes_are_named():
    env = gymnasium.make(NAME)
    env.reset(seed=1)
    env.step(0)
    for action in 4, -1, 1.0, "up":
        with pytest.raises(ponder.InputError, match="is no action"):
            env.step(action)
    with pytest.raises(ponder.InputError, match="Did you mean 'pits'"):
        gymnasium.make(NAME, pit=2)
    with pytest.raises(ponder.InputError, match="number of caves"):
        gymnasium.make_vec(NAME, 0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make_vec(NAME, 2).step([0, 0])


def test_rendering_follows_the_adventurer():
    text, pixels = (gymnasium.make(NAME, render_mode=each) for each in ("ansi", "rgb_array"))
    row, column = np.argwhere(text.reset(seed=4)[0][6] == 1)[0]
    pixels.reset(seed=4)
    assert "@@" in text.render().splitlines()[row]
    assert pixels.render()[96 * row + 70, 96 * column + 48].tolist() == [0, 0x72, 0xB2]


def test_stable_baselines_learns_from_the_flat_observation():
    pytest.importorskip("stable_baselines3", reason="PyTorch is not installed")
    example = Path(__file__).parents[2] / "examples" / "stable_baselines.py"
    printed = run_apart(
        f"import runpy, sys; sys.argv[1:] = [20000]; runpy.run_path({str(example)!r})", OMP_NUM_THREADS="1"
    )
    before, after = map(float, re.findall(r"return of (\S+)", printed))
    assert after > before + 20


ON_A_GPU = f"""
import gymnasium, numpy as np, pytest, torch, ponder
for settings in {VARIANTS!r}:
    gpu, cpu = (gymnasium.make_vec({NAME!r}, 12, device=each, **settings) for each in ("cuda", "cpu"))
    assert gpu.reset(seed=3)[0].numpy(force=True).tobytes() == cpu.reset(seed=3)[0].tobytes()
    for actions in np.random.default_rng(0).integers(0, 4, (40, 12)):
        for tensor, array in zip(gpu.step(torch.tensor(actions))[:4], cpu.step(actions)):
            assert tensor.numpy(force=True).tobytes() == array.tobytes() and tensor.shape == array.shape
    with pytest.raises(ponder.InputError, match="action 4"):
        gpu.step([4] * 12)
"""
FOR_AN_H100 = f"""
from types import SimpleNamespace
from numba import cuda
from numba.cuda import dispatcher, types
from ponder.native.compiler.cuda import kernel_of
from ponder.worlds.tensor_wumpus import TensorWumpus, on_gpu
dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=(9, 0))
game = TensorWumpus(layouts="train", **{EVERYTHING!r})
kinds = types.int32, types.int64, types.int64, types.int8, types.float32, types.boolean
signature = types.void(types.int64, types.Tuple([each[::1] for each in kinds]), types.boolean)
print(cuda.compile_ptx(kernel_of(on_gpu.kernel_for(game.rules, game.ink)).py_func, signature, cc=(9, 0))[0])
"""


def run_apart(script, **environment):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    pytest.importorskip("numba_cuda", reason="numba-cuda is not installed")
    ran = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | environment, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_the_gpu_equals_the_processor_bit_for_bit():
    """On a real one where there is one, and else in Numba's simulator."""
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    run_apart(ON_A_GPU, NUMBA_ENABLE_CUDASIM=str(int(not torch.cuda.is_available())))


def test_the_kernel_compiles_for_a_real_gpu_and_writes_a_plane_at_once():
    assert run_apart(FOR_AN_H100).count("st.global.v4.u32") == 10


def test_asking_for_a_gpu_that_is_not_there():
    with pytest.raises(ponder.PonderError, match=r"no GPU to be cuda:99|needs the extra 'gpu'"):
        gymnasium.make_vec(NAME, 4, device="cuda:99")
