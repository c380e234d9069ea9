"""Runs `pseudo` on a real terminal."""

import os
import sys

import pytest

needs_terminal = pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a pseudo-terminal")


def spawn(*words, cwd, env=None, columns=80):
    import pexpect

    settings = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1", "NO_COLOR": "1"}
    child = pexpect.spawn(
        sys.executable,
        ["-m", "pseudo", *words],
        cwd=cwd,
        env={name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        | settings
        | (env or {}),
        encoding="utf-8",
        dimensions=(40, columns),
        timeout=20,
    )
    child.delaybeforesend = None
    return child


def type_in(child, keys, *answers):
    """Waits for the line editor, which turns on bracketed paste as it starts."""
    child.expect_exact("\x1b[?2004h")
    child.send(keys)
    for answer in answers:
        child.expect_exact(answer)


def exit_status(child):
    child.read()
    child.close()
    return child.exitstatus
