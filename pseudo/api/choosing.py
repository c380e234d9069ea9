"""Picks the engine for a run."""

from collections.abc import Sequence
from typing import Any

from pseudo.api.compilation import Compilation
from pseudo.engines.running import Settings


def run_on(
    engine: str, compilation: Compilation, values: Sequence[Any], settings: Settings
) -> tuple[dict[str, Any], str]:
    """The results, and the engine that gave them."""
    return compilation.run_python(values, settings), "python"
