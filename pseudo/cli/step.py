"""`pseudo step` moves through a run at the user's commands."""

import argparse
import io
import math
import re
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from rich.text import Text

from pseudo.catalogue import Words, lines, words
from pseudo.cli import watched_script
from pseudo.cli.step_view import View
from pseudo.cli.terminal import console, report, say, show_lines
from pseudo.diagnostics import Diagnostic, Interrupted, PseudoError, did_you_mean, fault, nearest
from pseudo.teaching.columns import fitted, laid_out
from pseudo.teaching.debugger.breakpoints import Breakpoint
from pseudo.teaching.debugger.stepper import Quit, Stepper

PROMPT = "(step) "
# Each command has its spellings, its argument, and the code of what it does.
COMMANDS = {
    "step s": ("[N]", "debugger.does-step"),
    "over next o n": ("", "debugger.does-over"),
    "out finish": ("", "debugger.does-out"),
    "back": ("[N]", "debugger.does-back"),
    "continue c run": ("", "debugger.does-continue"),
    "reverse rc": ("", "debugger.does-reverse"),
    "break b": ("[LINE]", "debugger.does-break"),
    "watch w": ("[PLACE]", "debugger.does-watch"),
    "delete d": ("[LINE | PLACE]", "debugger.does-delete"),
    "print p": ("EXPRESSION", "debugger.does-print"),
    "list l": ("", "debugger.does-list"),
    "restart": ("", "debugger.does-restart"),
    "help h ?": ("", "debugger.does-help"),
    "quit q exit": ("", "debugger.does-quit"),
}
_BACKWARDS = ("back", "reverse", "restart")
_CONDITION = r"(?:\s+(?:if|when)\s+(?P<condition>.+?))?"
_COUNT = r"(?:\s+(?P<rule>hit|every)\s+(?P<count>\S+))?"
_NAMES = {word: spellings.split()[0] for spellings in COMMANDS for word in spellings.split()}


def configure(parser: argparse.ArgumentParser) -> None:
    watched_script.add_script(parser)


def execute(arguments: argparse.Namespace) -> int:
    script = watched_script.script_of(arguments)
    is_typed = sys.stdin.isatty() and sys.stdout.isatty()
    if not is_typed and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    driver = _Driver(_typed_commands() if is_typed else _piped_command)
    stepper = Stepper(script, driver.pause, say, arguments.all_files)
    if is_typed:
        say(words("debugger.welcome"))
    handler = signal.getsignal(signal.SIGINT)
    try:
        stepper.run()
    finally:
        signal.signal(signal.SIGINT, handler)
    return int(stepper.fault is not None)


def _typed_commands() -> Callable[[], str]:
    from pseudo.cli.prompts import command_prompt

    return command_prompt(PROMPT, [spellings.split()[0] for spellings in COMMANDS])


def _piped_command() -> str:
    sys.stdout.flush()
    if not (line := sys.stdin.readline()):
        raise EOFError
    line = line.strip()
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
                report(Diagnostic("commands.interrupted"))
            elif not sys.stdin.isatty():
                raise
        return False

    def obey(self, stepper: Stepper, line: str) -> bool:
        word = re.split(r"[\s(]", line)[0]
        argument = line[len(word) :].strip()
        match command := _NAMES.get(word.lower()):
            case "step" | "over" | "out" | "continue" | "back" | "reverse" | "restart":
                steps = _count(argument) if command in ("step", "back") else _nothing(command, argument)
                self.last_move = "step" if command == "restart" else line
                return _move(stepper, command, steps)
            case "break":
                _break(stepper, argument)
            case "watch":
                _watch(stepper, argument)
            case "delete":
                _delete(stepper, argument)
            case "print":
                say(stepper.describe(argument) or words("debugger.no-value"))
            case "list":
                show_lines(self.view.lines(stepper))
            case "help":
                _help()
            case "quit":
                raise Quit
            case _:
                guess = nearest(word, [name for name in _NAMES if len(name) > 2])
                fix = did_you_mean(guess) or words("debugger.print-or-help", text=line)
                raise fault("usage.no-command", fix=fix, name=word)
        return False


def _help() -> None:
    rows = []
    for spellings, (operands, effect) in COMMANDS.items():
        name, *short = spellings.split()
        rows.append(
            [Text(f"  {name} {operands}"), Text(min(short, key=len, default="")), Text(str(words(effect)))]
        )
    show_lines(laid_out(rows, fitted(rows, console().width)))
    show_lines(Text(str(words("debugger.point-options"))).wrap(console(), console().width))
    say(words("debugger.enter-repeats"))


def _count(argument: str) -> int:
    with suppress(ValueError):
        if (number := int(argument or 1)) > 0:
            return number
    raise fault("debugger.not-a-count", text=argument)


def _nothing(command: str, argument: str) -> int:
    if argument:
        raise fault("debugger.takes-nothing", command=command)
    return 0


def _move(stepper: Stepper, command: str, steps: int) -> bool:
    def interrupt(*_: object) -> None:
        if stepper.is_interrupted:  # The run has not reached a line since the last Ctrl-C.
            raise KeyboardInterrupt
        stepper.is_interrupted = True

    if stepper.has_ended and command not in _BACKWARDS:
        say(words("debugger.run-is-over"))
        return False
    stepper.is_interrupted = False
    signal.signal(signal.SIGINT, interrupt)
    if command in ("back", "restart"):
        stepper.back(steps or stepper.step)
    elif command == "reverse":
        stepper.back_to_a_stop()
    elif command in ("over", "out"):
        stepper.over(1 if command == "out" else 0)
    else:
        stepper.forward(steps or math.inf)
    return True


def _break(stepper: Stepper, argument: str) -> None:
    if not argument:
        points = [_with_hits(each) for each in stepper.breakpoints.values()]
        say(lines(points) if points else words("debugger.no-breakpoints"))
        return
    readings = (
        re.fullmatch(rf"(\S+){tail}", argument) for tail in (_CONDITION + _COUNT, _COUNT + _CONDITION)
    )
    if not (match := next(filter(None, readings), None)):
        raise fault("debugger.not-a-breakpoint")
    count = {match["rule"]: _count(match["count"])} if match["rule"] else {}
    point = stepper.add_breakpoint(match[1], match["condition"] or "", **count)
    say(_with_hits(point))


def _with_hits(point: Breakpoint) -> Words:
    if point.hits and point.is_counted:
        return words("debugger.breakpoint-with-hits", place=str(point), count=point.hits)
    return words("debugger.breakpoint-at", place=str(point))


def _watch(stepper: Stepper, argument: str) -> None:
    if match := re.fullmatch(rf"(.+?){_CONDITION}", argument):
        points = [stepper.add_watchpoint(match[1], match["condition"] or "")]
    else:
        points = stepper.watchpoints.points
    told = [words("debugger.watching", place=str(each)) for each in points]
    say(lines(told) if told else words("debugger.no-watchpoints"))


def _delete(stepper: Stepper, argument: str) -> None:
    keys = [key for key in stepper.breakpoints if argument in ("", str(key[1]))]
    wanted = argument.replace(" ", "")
    watched = [
        point
        for point in stepper.watchpoints.points
        if wanted in ("", point.name.replace(" ", ""), point.text.replace(" ", ""))
    ]
    if argument and not (keys or watched):
        if argument.isdecimal():
            raise fault("debugger.no-breakpoint", line=argument)
        raise fault("debugger.not-watched", place=argument)
    for key in keys:
        say(words("debugger.removed", place=stepper.breakpoints.pop(key)))
    for point in watched:
        stepper.watchpoints.remove(point)
        say(words("debugger.unwatched", place=str(point)))
