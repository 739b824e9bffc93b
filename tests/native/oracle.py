"""Turns plain functions into tests that run them compiled, with the interpreter as the judge."""

import inspect

import numpy as np
import pytest

from ponder import CompileError
from ponder.native import kernels


def flat(value):
    return [leaf for item in value for leaf in flat(item)] if isinstance(value, tuple) else [value]


def compiled(function, *arguments):
    return list(kernels.run(function.__name__, function, *arguments))


def marked_line(function):
    """The "file:line" of the line that ends in `# here`."""
    lines, first = inspect.getsourcelines(function)
    (offset,) = (at for at, line in enumerate(lines) if "# here" in line)
    return f"{inspect.getfile(function)}:{first + offset}"


def agrees(*arguments):
    def make_test(function):
        def test():
            ours, pythons = compiled(function, *arguments), flat(function(*arguments))
            assert ours == pythons, f"{ours} compiled, but {pythons} interpreted"

        return test

    return make_test


def raises(error, *arguments):
    def make_test(function):
        def test():
            with pytest.raises(error) as caught:
                compiled(function, *arguments)
            said = " ".join([str(caught.value), *getattr(caught.value, "__notes__", ())])
            assert f"{marked_line(function)}:" in f"{said}:"

        return test

    return make_test


def refused(advice, *arguments):
    def make_test(function):
        def test():
            with pytest.raises(CompileError) as caught:
                compiled(function, *arguments)
            said, _, rest = str(caught.value).partition("\n")
            place, _, text = said.partition(": ")
            assert place == marked_line(function), said
            assert advice in text, said
            assert len(text) < 220, said
            assert rest.count("\n") == 1
            assert not any(word in text for word in ("Numba", "numba", "Literal", "$", "<")), said

        return test

    return make_test


def digest(items):
    """A number that stands for a list of ints, since a kernel returns only numbers."""
    total = 1
    for item in items:
        total = (31 * total + int(item)) % 1_000_003
    return total


GRID = np.arange(12).reshape(3, 4)
