"""`pseudo step` moves through a run at the user's commands."""

import argparse
import math
import re
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from rich.text import Text

from pseudo.cli import watched
from pseudo.cli.step_view import View
from pseudo.cli.terminal import console, report, say, show_lines
from pseudo.diagnostics import Diagnostic, Interrupted, PseudoError, fault, nearest
from pseudo.teaching.columns import fitted, laid_out
from pseudo.teaching.debugger.stepper import Quit, Stepper

PROMPT = "(step) "
# Each command's spellings, its argument, and what it does.
COMMANDS = {
    "step s": ("[N]", "run one line, or N; go into calls"),
    "over next o n": ("", "run this line, with its calls"),
    "out finish": ("", "run until this call returns"),
    "back": ("[N]", "undo one step, or N"),
    "continue c run": ("", "run to a breakpoint or the end; Ctrl-C pauses"),
    "break b": ("[PLACE [if TEST]]", "stop at a line or procedure; alone, list these"),
    "delete d": ("[LINE]", "remove a breakpoint, or all"),
    "print p": ("EXPRESSION", "show a value, leaving the run as it is"),
    "list l": ("", "show the source and variables again"),
    "restart": ("", "go back to the first step"),
    "help h ?": ("", "show this"),
    "quit q exit": ("", "leave"),
}
_NAMES = {word: words.split()[0] for words in COMMANDS for word in words.split()}


def configure(parser: argparse.ArgumentParser) -> None:
    watched.add_script(parser)


def execute(arguments: argparse.Namespace) -> int:
    script = watched.script_of(arguments)
    is_typed = sys.stdin.isatty() and sys.stdout.isatty()
    driver = _Driver(_typed_commands() if is_typed else _piped_command)
    stepper = Stepper(script, driver.pause, say, arguments.all_files)
    if is_typed:
        say("Press Enter to step, or type `help`.")
    handler = signal.getsignal(signal.SIGINT)
    try:
        stepper.run()
    finally:
        signal.signal(signal.SIGINT, handler)
    return int(stepper.fault is not None)


def _typed_commands() -> Callable[[], str]:
    from pseudo.cli.prompts import command_prompt

    return command_prompt(PROMPT, [words.split()[0] for words in COMMANDS])


def _piped_command() -> str:
    sys.stdout.flush()
    if not (data := sys.stdin.buffer.readline()):
        raise EOFError
    line = data.decode("utf-8-sig", "replace").strip()
    say(PROMPT + line)
    return line


class _Driver:
    def __init__(self, read: Callable[[], str]) -> None:
        self.read = read
        self.view = View()
        self.last_move = "step"

    def pause(self, stepper: Stepper) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        show_lines(self.view.lines(stepper))
        if isinstance(problem := stepper.fault or stepper.stopped_by, PseudoError):
            report(*problem.diagnostics)
        while not self.obey_next(stepper):
            pass

    def obey_next(self, stepper: Stepper) -> bool:
        """Tells whether the run is to move on."""
        try:
            return self.obey(stepper, self.read().strip() or self.last_move)
        except EOFError:
            raise Quit from None
        except PseudoError as error:
            report(*error.diagnostics)
        except KeyboardInterrupt as interruption:
            if isinstance(interruption, Interrupted):
                report(Diagnostic("interrupted"))
            elif not sys.stdin.isatty():
                raise
        return False

    def obey(self, stepper: Stepper, line: str) -> bool:
        word = re.split(r"[\s(]", line)[0]
        argument = line[len(word) :].strip()
        match command := _NAMES.get(word.lower()):
            case "step" | "over" | "out" | "continue" | "back" | "restart":
                steps = _count(argument) if command in ("step", "back") else _nothing(command, argument)
                self.last_move = "step" if command == "restart" else line
                return _move(stepper, command, steps)
            case "break":
                _break(stepper, argument)
            case "delete":
                doomed = [key for key in stepper.breakpoints if not argument or key[1] == _count(argument)]
                if argument and not doomed:
                    raise fault(f"there is no breakpoint at line {argument}")
                for key in doomed:
                    say(f"Removed the breakpoint at {stepper.breakpoints.pop(key)}.")
            case "print":
                say(stepper.describe(argument) or "It returns no value.")
            case "list":
                show_lines(self.view.lines(stepper))
            case "help":
                _help()
            case "quit":
                raise Quit
            case _:
                guess = nearest(word, [name for name in _NAMES if len(name) > 2])
                fix = f"did you mean {guess}?" if guess else f"to see a value, type `print {line}`; or `help`"
                raise fault(f"there is no command {word}", fix=fix)
        return False


def _help() -> None:
    rows = []
    for words, (operands, effect) in COMMANDS.items():
        name, *short = words.split()
        rows.append([Text(f"  {name} {operands}"), Text(min(short, key=len, default="")), Text(effect)])
    show_lines(laid_out(rows, fitted(rows, console().width)))
    say("Enter repeats the last move.")


def _count(argument: str) -> int:
    with suppress(ValueError):
        if (number := int(argument or 1)) > 0:
            return number
    raise fault(f"{argument} is not a whole number above 0")


def _nothing(command: str, argument: str) -> int:
    if argument:
        raise fault(f"`{command}` takes nothing after it")
    return 0


def _move(stepper: Stepper, command: str, steps: int) -> bool:
    def interrupt(*_: object) -> None:
        if stepper.is_interrupted:  # The run has not reached a line since the last Ctrl-C.
            raise KeyboardInterrupt
        stepper.is_interrupted = True

    if stepper.has_ended and command not in ("back", "restart"):
        say("The run is over; `back` and `restart` go back into it.")
        return False
    stepper.is_interrupted = False
    signal.signal(signal.SIGINT, interrupt)
    if command in ("back", "restart"):
        stepper.back(steps or stepper.step)
    elif command in ("over", "out"):
        stepper.over(1 if command == "out" else 0)
    else:
        stepper.forward(steps or math.inf)
    return True


def _break(stepper: Stepper, argument: str) -> None:
    if not argument:
        say(
            "\n".join(f"Breakpoint at {point}" for point in stepper.breakpoints.values()) or "No breakpoints."
        )
    elif match := re.fullmatch(r"(\S+)(?:\s+(?:if|when)\s+(.+))?", argument):
        say(f"Breakpoint at {stepper.add_breakpoint(match[1], match[2] or '')}.")
    else:
        raise fault("this is not a breakpoint", fix="write it as in `break 7` or `break 7 if i = 3`")
