"""Loads a user's agent file with the modules beside it, apart from those of any other agent."""

import importlib
import random
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from types import CodeType, ModuleType

from ponder.arena.snapshot import Snapshot
from ponder.core.errors import AgentError
from ponder.core.user_code import describe_error, read_source

NEVER_REPLACED = {"random", "numpy", "ponder", "__main__"}
_one_at_a_time = threading.RLock()  # `sys.modules` and `random` belong to the whole process
_seed = 0


@contextmanager
def own_chance() -> Iterator[None]:
    """While episodes reseed the global generators. The caller gets them back as they were."""
    import numpy as np

    with _one_at_a_time:
        python_state, numpy_state = random.getstate(), np.random.get_state(legacy=False)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)


def seed_chance(seed: int) -> None:
    global _seed
    random.seed(_seed := seed)
    seed_numpy()


def seed_numpy() -> None:
    """A process that has not imported NumPy yet must call this once it has."""
    if generator := sys.modules.get("numpy.random"):
        generator.seed(_seed & 2**32 - 1)


class AgentSource:
    """An agent's code that the caller has already imported."""

    keeps_state = False
    clean_episodes = 2**62

    def __init__(self, name: str) -> None:
        self.name = name

    def active(self) -> AbstractContextManager[None]:
        """While `import` finds this agent's modules. Enter `own_chance` first."""
        return nullcontext()

    def notes(self) -> list[str]:
        note = f"{self.name} keeps data from one episode to the next, so it was loaded anew for each."
        return [note] * self.keeps_state

    def refresh(self) -> None:
        """While active: load the modules, if that was not done or an episode has changed them."""

    def is_unchanged_after(self, episodes: int) -> bool:
        """Whether the episodes just played left the agent's modules as they found them."""
        return True


class AgentFile(AgentSource):
    def __init__(self, path: Path, stand_ins: Mapping[str, str]) -> None:
        """`stand_ins` are Ponder's modules for those of a course, used unless the folder has its own."""
        super().__init__(str(path))
        self._source, self.path, self.clean_episodes = read_source(path), path.resolve(), 0
        self._code: CodeType | None = None
        self._stand_ins, self._modules = stand_ins, dict[str, ModuleType]()
        self._snapshot: Snapshot | None = None
        self._own_name = self.path.stem
        if self._own_name in NEVER_REPLACED | sys.stdlib_module_names:
            self._own_name += "_agent"
        beside = {each.stem: each for each in self.path.parent.iterdir() if each.suffix in (".py", "")}
        self._beside = {name for name, each in beside.items() if _is_module(each)}
        self._beside -= NEVER_REPLACED | {self.path.stem}
        # A folder with no __init__.py is a package only if nothing else has its name.
        plain_folders = {name for name, each in beside.items() if each.is_dir() and name not in sys.modules}
        self._names = self._beside | stand_ins.keys() | {self._own_name}
        self._folders = plain_folders - self._names

    @property
    def module(self) -> ModuleType:
        return self._modules[self._own_name]

    @contextmanager
    def active(self) -> Iterator[None]:
        others, path = self._take_out(), sys.path[:]
        sys.modules.update(self._modules)
        sys.path.insert(0, str(self.path.parent))
        try:
            yield
        finally:
            self._modules, sys.path[:] = self._take_out(), path
            sys.modules.update(others)

    def _own_modules(self) -> dict[str, ModuleType]:
        names = sys.modules.keys() & self._names
        names |= {name for name in self._folders if self._is_own_folder(name)}
        if packages := tuple(f"{name}." for name in names if hasattr(sys.modules[name], "__path__")):
            names |= {name for name in list(sys.modules) if name.startswith(packages)}
        return {name: sys.modules[name] for name in sorted(names)}

    def _is_own_folder(self, name: str) -> bool:
        return str(self.path.parent / name) in getattr(sys.modules.get(name), "__path__", ())

    def _take_out(self) -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in self._own_modules()}

    def refresh(self) -> None:
        if self._snapshot is not None:
            return
        self._take_out()
        for name in self._stand_ins.keys() - self._beside:
            sys.modules[name] = importlib.import_module(self._stand_ins[name])
        module = sys.modules[self._own_name] = ModuleType(self._own_name)
        module.__file__ = str(self.path)
        seed_chance(0)
        try:
            self._code = self._code or compile(self._source, self.path, "exec", dont_inherit=True)
            exec(self._code, vars(module))
        except (Exception, SystemExit) as error:
            cause = describe_error(error)
            raise AgentError(cause if self.path.name in cause else f"{self.name}: {cause}") from error
        self._modules = self._own_modules()
        self._snapshot = Snapshot({} if self.keeps_state else self._modules)

    def is_unchanged_after(self, episodes: int) -> bool:
        self.keeps_state = self.keeps_state or self._snapshot != Snapshot(self._own_modules())
        if self.keeps_state:
            self._snapshot = None
        self.clean_episodes += episodes
        return not self.keeps_state

    def seems_unchanged(self) -> bool:
        """Far quicker than `is_unchanged_after`. It misses only a change that keeps all sizes and values."""
        return not self.keeps_state and self._snapshot is not None and self._snapshot.seems_current()


def _is_module(path: Path) -> bool:
    return path.suffix == ".py" or (path / "__init__.py").is_file()
