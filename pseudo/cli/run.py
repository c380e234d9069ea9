"""`pseudo run`."""

import argparse

from pseudo.api.script import Script, choose_seed
from pseudo.cli import options
from pseudo.cli.terminal import say


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_program(parser)
    options.add_seed(parser)
    options.add_engine(parser)
    parser.add_argument("--call", metavar="'P(ARGS)'", help="call a procedure in place of the main program")
    options.add_time_limit(parser)


def execute(arguments: argparse.Namespace) -> int:
    inputs = options.inputs_of(arguments)
    script = Script(arguments.file, arguments.encoding, inputs)
    seed = choose_seed(arguments.seed)
    result = script.run(
        inputs,
        seed=seed,
        engine=arguments.engine,
        call=arguments.call,
        time_limit=arguments.time_limit,
        output=say,
    )
    if result.is_wanted:
        for name in result:
            say(f"{name} = {result.text(name)}")
    return 0
