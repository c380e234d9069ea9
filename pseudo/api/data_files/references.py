"""Gives an input its value from `@file` or `@file:name`."""

import hashlib
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from pseudo.api.data_files.contents import WHOLE, Contents
from pseudo.api.data_files.formats import bytes_of, contents_of
from pseudo.api.result import spelling_among
from pseudo.catalogue import listed
from pseudo.diagnostics import did_you_mean, fault, nearest

_DRIVE = re.compile(r"[A-Za-z]:" if os.name == "nt" else r"[A-Za-z]:(?=[\\/])")
_WEIGHTS = ["w", "θ"]
_ESTIMATES = ["Q", "V", *_WEIGHTS]
_POLICIES = ["π", "probabilities", "policy"]


class Loaded(NamedTuple):
    value: Any
    reference: str  # It names the part that was taken, whether or not the user did.
    digest: str  # It is that of the whole file.


def load(text: str, input_name: str, variables: Collection[str]) -> Loaded:
    """`text` is what follows the `@`. The program's `variables` show which estimate it would start from."""
    file, wanted = split(text)
    if not file:
        raise fault("data.no-name", name=input_name)
    data = bytes_of(path := Path(os.path.expanduser(file)))
    contents, digest = contents_of(data, path), hashlib.sha256(data).hexdigest()
    name = _named(contents, wanted, file) if wanted else _implied(contents, input_name, variables, file)
    if error := (not (name or wanted) and contents.faults.get(None)) or contents.faults.get(name or WHOLE):
        raise error
    if name is None:
        return Loaded(contents.whole, f"@{text}", digest)
    return Loaded(contents.parts[name], f"@{file}:{name}", digest)


def split(text: str) -> tuple[str, str]:
    """Returns the file, and the name after its colon. A drive, a file and a name may each have a colon."""
    start = drive.end() if (drive := _DRIVE.match(text)) else 0
    colons = [place for place, sign in enumerate(text) if sign in ":：" and place >= start]
    ends = (end for end in (len(text), *reversed(colons)) if os.path.isfile(os.path.expanduser(text[:end])))
    end = next(ends, colons[-1] if colons else len(text))
    return text[:end], text[end + 1 :].strip()


def _named(contents: Contents, wanted: str, file: str) -> str | None:
    """Returns None for the file as a whole."""
    if wanted == WHOLE and contents.is_one_value:
        return None
    if (name := spelling_among([*contents.parts, *contents.left_out], wanted)) in contents.left_out:
        raise fault("data.was-left-out", path=file, name=name)
    if name is not None:
        return name
    if not contents.parts:
        raise fault("data.has-no-parts", path=file, name=wanted)
    fix = did_you_mean(nearest(wanted, contents.parts))
    raise fault("data.no-such-part", fix=fix, path=file, name=wanted, names=_some(contents.parts))


def _implied(contents: Contents, input_name: str, variables: Collection[str], file: str) -> str | None:
    """Picks a part only where one alone makes sense. Returns None for the file as a whole."""
    parts = contents.parts
    namesake = spelling_among([*parts, *contents.left_out], input_name)
    if namesake is not None:
        # A graph named G may well have a vertex named G.
        if contents.is_one_value and len(parts) > 1:
            raise fault("data.part-or-whole", path=file, name=input_name, part=namesake)
        return _named(contents, namesake, file)
    fitting = _fitting(input_name, [name for name in parts if parts[name] != []], variables)
    if len(fitting) == 1:
        return fitting[0]
    takes_result = input_name in ("initial", "initial_θ", "target")
    has_results = takes_result and not parts.keys().isdisjoint(_ESTIMATES + _POLICIES)
    if contents.is_one_value and not has_results:
        return None
    if len(parts) == 1 and not contents.left_out:
        return next(iter(parts))
    example = next(iter([*fitting, *parts]), "")
    raise fault("data.which-part", path=file, name=input_name, names=_some(parts), example=example)


def _fitting(input_name: str, saved: list[str], variables: Collection[str]) -> list[str]:
    """Returns the saved results that suit one of the learning algorithms' usual inputs."""
    if input_name in ("target", "behaviour", "behavior"):
        return [name for name in _POLICIES if name in saved][:1]
    if input_name == "initial_θ":
        return ["θ"] if "θ" in saved else []
    if input_name != "initial":
        return []
    if "initial_θ" in variables:
        variables = [name for name in variables if name != "θ"]
    learned = [name for name in _ESTIMATES if name in variables] or _ESTIMATES
    # Where there are weights, V and Q are only worked out from them.
    weights = [name for name in _WEIGHTS if name in variables and name in saved]
    return weights or [name for name in learned if name in saved]


def _some(names: Collection[str]) -> object:
    shown = list(names)[:20]
    return listed([*shown, "…"] if len(names) > len(shown) else shown)
