"""Tells an upgrade of pseudo from an edit, so that a sweep that an earlier release saved still opens.

A saved sweep has a digest of each file that it ran, the shipped ones too. `released_files.txt` has the
digests of the files of every release, and each new release must add its own.
"""

import json
import re
from pathlib import Path
from typing import Any

from pseudo.analysis.files import shipped
from pseudo.experiments.design import digest
from pseudo.syntax.source_files import read_source

# A figure names its environment by the whole path, which depends on where pseudo is installed.
_SHIPPED_FOLDER = re.compile(r'"[^"]*[/\\]algorithms[/\\]+environments[/\\]+')


def is_upgrade(saved_files: list[Any], files: list[list[str]]) -> bool:
    """Tells whether the only change is that shipped files have taken the place of an earlier release's."""
    lines = Path(__file__).with_name("released_files.txt").read_text(encoding="utf-8").splitlines()
    released = [line.split() for line in lines]
    gone = [each for each in saved_files if each not in files]
    new = [each for each in files if each not in saved_files]
    return bool(gone) and all(each in released for each in gone) and all(_is_shipped(*each) for each in new)


def _is_shipped(name: str, its_digest: str) -> bool:
    path = shipped().get(name.removesuffix(".pseudo"))
    return path is not None and digest(read_source(path, "utf-8").text) == its_digest


def are_same_settings(saved: list[Any], settings: list[Any]) -> bool:
    if saved == settings:
        return True
    try:
        before, now = (_SHIPPED_FOLDER.sub('"', json.dumps(each)) for each in (saved, settings))
    except RecursionError:
        return False
    return before == now
