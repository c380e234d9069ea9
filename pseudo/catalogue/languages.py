"""Changes the language for a while."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from pseudo.catalogue import LANGUAGE_VARIABLE


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Within the block, text is worded in `language`. None leaves the language as it is."""
    before = os.environ.get(LANGUAGE_VARIABLE)
    if language:
        os.environ[LANGUAGE_VARIABLE] = language
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(LANGUAGE_VARIABLE, None)
        else:
            os.environ[LANGUAGE_VARIABLE] = before
