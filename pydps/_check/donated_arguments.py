"""Tells which arguments the caller gives up, by `--donate` and by the front end's marks."""

from dataclasses import dataclass, replace

from mlir import ir

from pydps._check.calling_convention import Convention
from pydps._check.symbols import Function
from pydps._options import MARKED, Options


@dataclass(frozen=True)
class Donations:
    # The result that an argument is donated to.
    results: dict[int, int]
    # A marked argument may hold any result, or none.
    marked: frozenset[int]
    # These may hold anything afterwards.
    lent: frozenset[int]

    def granted_in(self, original: Convention) -> Convention:
        """The original's convention, in which each marked tensor may be overwritten."""
        inputs = (
            replace(each, writable=True) if each.position in self.marked | self.lent else each
            for each in original.inputs
        )
        return replace(original, inputs=tuple(inputs))

    def taken_in(self, rewritten: Convention) -> frozenset[int]:
        """The donated arguments that hold their results or are scratch, and so have no contents."""
        return self.lent | frozenset(
            result.position
            for number, result in enumerate(rewritten.results)
            if result.home == "argument"
            and (result.position in self.marked or self.results.get(result.position) == number)
        )


def read_donations(function: Function, options: Options) -> Donations:
    results, marked, lent = {}, set(), set()
    follows_marks = MARKED in options.donate
    for position, tags in enumerate(function.argument_attributes() if follows_marks else ()):
        output, donor = tags.get("tf.aliasing_output"), tags.get("jax.buffer_donor")
        if isinstance(output, ir.IntegerAttr):
            results[position] = int(output.value)
        is_donor = donor.value if isinstance(donor, ir.BoolAttr) else donor is not None
        if is_donor or position in results:
            marked.add(position)
    for donation in options.donate:
        if donation != MARKED and donation.function in (None, function.name, function.symbol):
            if donation.result is None:
                lent.add(donation.argument)
            else:
                results[donation.argument] = donation.result
    return Donations(results, frozenset(marked), frozenset(lent))
