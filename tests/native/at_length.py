"""Runs many programs on both engines, and looks for different answers, leaks and reads after a free.

    python -m tests.native.at_length [--first 0] [--count 5000] [--cases]

It is run by hand, and takes about half an hour. A bad read ends the process; `--verbose` names the program.
"""

import argparse
import faulthandler
import os
import sys
import tempfile
import warnings
from collections import Counter
from random import Random

import pseudo
from pseudo.engines.native.refusals import Unsupported
from pseudo.engines.native.run import STATE
from tests import cases
from tests.language import generators, loop_programs
from tests.native import value_programs
from tests.native.guarded_memory import guard_every_piece
from tests.native.test_agreement import outcome

# The programs that share their data take by far the longest to compile.
WRITERS = [
    *[lambda random: generators.write_program(random).text] * 11,
    *[value_programs.write_program] * 8,
    lambda random: loop_programs.write_program(random).text,
]
WRONG = ("different answers", "leak")


def verdict(text, inputs):
    try:
        script = pseudo.Script(cases.source(text), input_names=inputs)
        compilation, _ = script.compile(inputs)
    except pseudo.PseudoError:
        return "refused by the analysis"
    try:
        native = outcome(text, "native", inputs, script)
    except Unsupported as refusal:
        return f"left to Python: {refusal.diagnostics[0].code}"
    if native != outcome(text, "python", inputs, script):
        return "different answers"
    if native and isinstance(native[-1], str) and ": error: " in native[-1]:
        return "the same fault"
    if compilation.native.interface.keeps_values:
        return "the same answer, with values that last until the run ends"
    return "leak" if STATE.left_over else "the same answer, and all memory freed"


def programs(arguments):
    if arguments.cases:
        yield from ((case.name, case.program, case.inputs) for case in cases.all_cases())
    for seed in range(arguments.first, arguments.first + arguments.count):
        yield f"seed {seed}", WRITERS[seed % len(WRITERS)](Random(seed)), {}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=5000, help="how many programs to generate")
    parser.add_argument("--cases", action="store_true", help="run those of tests/programs first")
    parser.add_argument("--verbose", action="store_true", help="give the verdict on each program")
    arguments, tally = parser.parse_args(), Counter()
    faulthandler.enable()
    warnings.simplefilter("ignore", pseudo.PseudoWarning)
    guard_every_piece()
    with tempfile.TemporaryDirectory() as os.environ["PSEUDO_CACHE"]:
        for name, text, inputs in programs(arguments):
            if arguments.verbose:
                print(name, end=": ", flush=True)
            tally[found := verdict(text, inputs)] += 1
            if arguments.verbose or found in WRONG:
                print(f"{found} in {name}\n{text}" if found in WRONG else found, flush=True)
    for found, count in tally.most_common():
        print(f"{count:6} {found}")
    return any(tally[each] for each in WRONG)


if __name__ == "__main__":
    sys.exit(main())
