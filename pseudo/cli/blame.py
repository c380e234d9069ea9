"""Puts a fault where its author can mend it."""

from pseudo.diagnostics import PseudoError
from pseudo.folders import ALGORITHMS


def blame_environment(error: PseudoError, env: str | None, encoding: str) -> None:
    """Raises a fault of the environment's, if that may be why a shipped file failed."""
    span = error.diagnostics[0].span
    if not (env and span and span.source.path and span.source.path.is_relative_to(ALGORITHMS)):
        return
    from pseudo.teaching.environments import breach

    if found := breach(env, encoding):
        stopped = f"The run stopped at {span}: {error.diagnostics[0].title}."
        raise PseudoError(found._replace(detail=f"{found.detail}\n{stopped}".strip())) from None
