"""Tells a fault that comes from `env=` in the environment's own terms."""

import re
from collections.abc import Mapping
from contextlib import suppress

from pseudo.diagnostics import Diagnostic, PseudoError
from pseudo.folders import ALGORITHMS


def blame_environment(error: PseudoError, inputs: Mapping[str, str], encoding: str) -> None:
    """Raises a better fault in place of `error`, if there is one."""
    if "env" in inputs and (better := _better(error.diagnostics[0], inputs, encoding)):
        raise PseudoError(better) from None


def _better(first: Diagnostic, inputs: Mapping[str, str], encoding: str) -> Diagnostic | None:
    from pseudo.teaching.environment_checks import breach, script_of

    env, span = inputs["env"], first.span
    if first.title.endswith(f"program named {env}") and re.fullmatch(r"[\w/]+-v\d+", env):
        return first._replace(fix=f"for a Gymnasium task, write env=gym:{env}")
    if (name := first.title.partition(" has no input named ")[2]) in inputs:
        with suppress(PseudoError):
            script = script_of(env, encoding)
            call = f"{script.file.name}({script.inputs.spelling(name)}={inputs[name]})"
            return first._replace(fix=f'it is an input of the environment, so write env="{call}"')
    is_in_shipped_file = span and span.source.path and span.source.path.is_relative_to(ALGORITHMS)
    if is_in_shipped_file and (found := breach(env, encoding)):
        return found._replace(detail=f"{found.detail}\nThe run stopped at {span}: {first.title}.".strip())
    return None
