"""Has argparse take its own complaints from the catalogue."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from pseudo.catalogue import words

# The keys are argparse's message ids. One that is not here stays in English.
_CODES = {
    "argument %(argument_name)s: %(message)s": "usage.argument",
    "unrecognized arguments: %s": "usage.unrecognised",
    "the following arguments are required: %s": "usage.required",
    "expected one argument": "usage.needs-value",
    "ignored explicit argument %r": "usage.takes-no-value",
    "invalid choice: %(value)r (choose from %(choices)s)": "usage.invalid-choice",
    "invalid %(type)s value: %(value)r": "usage.invalid-value",
    "not allowed with argument %s": "usage.exclusive",
    "ambiguous option: %(option)s could match %(matches)s": "usage.ambiguous",
}


@contextmanager
def worded_complaints() -> Iterator[None]:
    """Argparse passes each text through gettext's `_`, and offers no other way to translate it."""
    gettext = vars(argparse)["_"]
    vars(argparse)["_"] = lambda text: str(words(_CODES[text])) if text in _CODES else gettext(text)
    try:
        yield
    finally:
        vars(argparse)["_"] = gettext
