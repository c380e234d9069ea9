"""Runs textbook pseudocode, and turns it into readable Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pseudo.api.functions import check, load, run, transpile
    from pseudo.api.result import Result
    from pseudo.api.script import Script
    from pseudo.diagnostics import PseudoError
    from pseudo.experiments.sweep import sweep
    from pseudo.source import Source

__all__ = ["PseudoError", "Result", "Script", "Source", "check", "load", "run", "sweep", "transpile"]

# Each is imported when first used, so that a command loads only what it needs.
_HOMES = {
    **dict.fromkeys(("check", "load", "run", "transpile"), "pseudo.api.functions"),
    "PseudoError": "pseudo.diagnostics",
    "load_ipython_extension": "pseudo.teaching.interactive.notebook",
    "sweep": "pseudo.experiments.sweep",
    "Result": "pseudo.api.result",
    "Script": "pseudo.api.script",
    "Source": "pseudo.source",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pseudo' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
