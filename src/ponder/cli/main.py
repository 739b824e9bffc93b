"""The `ponder` command: finds the subcommand, and turns errors into messages and exit statuses."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cyclopts import App, CycloptsError, Parameter

from ponder.cli import (
    cache,
    check,
    compare,
    demo,
    generate,
    grade,
    gradescope,
    listing,
    new,
    play,
    serve,
    solve,
    split,
    train,
)
from ponder.cli import run as run_command
from ponder.cli.options import COMMAND_LINE
from ponder.cli.output import BAD_USAGE, DONE, OUTPUT, complain
from ponder.core import progress
from ponder.core.errors import AgentError, PonderError

INTERRUPTED, PIPE_CLOSED = 130, 141
YOUNG_OBJECTS = 50_000  # between garbage collections; importing and compiling make many that all live on


def _version() -> str:
    from importlib.metadata import version

    return version("ponder")


app = App(
    name="ponder",
    help="Classic AI for games written in plain Python, at native speed.\n\n"
    'Try: ponder demo, ponder solve npuzzle "8 6 7 2 5 4 3 0 1", or ponder play sokoban.',
    help_format="plaintext",
    version=_version,
    default_parameter=Parameter(negative=(), show_default=False),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
app.command(solve.solve)
app.command(run_command.run)
app.command(compare.compare)
app.command(train.train)
app.command(grade.grade)
app.command(gradescope.gradescope)
app.command(play.play)
app.command(serve.serve)
app.command(generate.generate)
app.command(new.new)
app.command(check.check)
app.command(split.split)
app.command(listing.list_worlds, name="list")
app.command(demo.demo)
app.command(cache.cache)
app.register_install_completion_command(
    help="Have Tab complete commands, options, worlds and agents.\n\nponder --install-completion --shell zsh"
)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    COMMAND_LINE.set(sys.argv[1:] if arguments is None else arguments)
    try:
        status: int | None = app(arguments, exit_on_error=False, print_error=False)
    except (PonderError, CycloptsError) as error:
        if isinstance(error, AgentError) and os.environ.get("PONDER_DEBUG"):
            raise
        complain(str(error))
    except BrokenPipeError:
        raise
    except Exception as error:
        if os.environ.get("PONDER_DEBUG"):
            raise
        from ponder.core.user_code import describe_error

        complain(f"{describe_error(error)}\nSet PONDER_DEBUG=1 for the full traceback.")
    else:
        return status or DONE
    return BAD_USAGE


def main() -> None:
    # No command multiplies matrices, and OpenBLAS's idle threads would spin on the cores that solve.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(YOUNG_OBJECTS)
    for name in "stdin", "stdout", "stderr":
        if (stream := getattr(sys, name)) is None:  # it was closed
            setattr(sys, name, Path(os.devnull).open("r+", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = DONE
    try:
        status = run()
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(PIPE_CLOSED)
    except OSError as error:
        if status != BAD_USAGE:
            complain(f"{OUTPUT}: {error.strerror}.")
        os._exit(BAD_USAGE)  # or Python would try to write the rest again
    except KeyboardInterrupt:
        with progress.paused():
            print("Interrupted.", file=sys.stderr, flush=True)
            os._exit(INTERRUPTED)  # without waiting for a search's memory to be freed
    gc.freeze()  # spares Python a slow last sweep through Numba's modules
    sys.exit(status)
