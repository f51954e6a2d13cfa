"""Compares fast code with the checker's plain loops, bit for bit."""

from __future__ import annotations

import numpy as np

import pydps
from pydps._check.differences import describe_difference
from pydps._check.inputs import Inputs, Variant
from pydps._check.loading import Entry


def inputs_for(program, entry=None, *, run=0, dim=5, given=None, signs="mixed", wide=False):
    types = [each.type for each in Entry(program, entry).convention.inputs]
    return Inputs(types, given or {}, 0, dim).make(run, signs, Variant({}, wide))


def as_list(results):
    return (
        [] if results is None else list(results) if isinstance(results, tuple | list) else [results]
    )


def outcome(function, inputs):
    """The results, and the arguments as the call leaves them."""
    copies = [np.array(each) for each in inputs]
    return [np.array(each) for each in as_list(function(*copies))], copies


def difference(expected, actual, subject="result"):
    """In words, or None."""
    if len(expected) != len(actual):
        return f"{len(actual)} {subject}s in place of {len(expected)}"
    for number, (these, those) in enumerate(zip(expected, actual, strict=True)):
        if these.dtype != those.dtype:
            return f"{subject} {number} is {those.dtype} in place of {these.dtype}"
        if words := describe_difference(these, those):
            return f"{subject} {number}{words}"
    return None


def assert_same_results(program, function, inputs, entry=None):
    expected, _ = outcome(pydps.jit(program, entry, opt_level=0), inputs)
    assert expected, "there is nothing to compare"
    assert difference(expected, outcome(function, inputs)[0]) is None
