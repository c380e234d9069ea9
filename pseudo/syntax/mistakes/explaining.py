"""Tries the checks for known mistakes in order. The first account is the one that is reported."""

from typing import TYPE_CHECKING

from pseudo.diagnostics import Diagnostic
from pseudo.syntax.mistakes import in_signs, in_words
from pseudo.syntax.mistakes.attempt import Attempt

if TYPE_CHECKING:
    from pseudo.syntax.phrases.in_force import PhrasesInForce


def explain(attempt: Attempt, phrases: "PhrasesInForce | None") -> Diagnostic:
    """Gives a better account than the grammar's own, where there is one."""
    if phrases and in_words.prose(attempt) and not in_words.misspelt_keyword(attempt):
        return phrases.nearest(attempt.tokens, attempt.whole)
    checks = [
        in_signs.comment_mark,
        in_words.starred_name,
        in_words.spaced_procedure,
        in_words.spaced_parameters,
        in_signs.last_comma,
    ]
    if attempt.kind != "procedure":
        checks += (
            in_signs.else_with_condition,
            in_signs.turned_round,
            in_words.digit_first,
            in_signs.not_a_place,
            in_signs.apostrophe,
            in_words.quotes_left_out,
            in_signs.slip,
            in_signs.half_a_comparison,
            in_signs.percent,
            in_signs.foreign_operator,
            in_words.foreign_statement,
            in_words.misspelt_keyword,
            in_words.spaced_variable,
            in_signs.loop_without_arrow,
            in_words.nearly_a_phrase,
            in_words.prose,
        )
    return next(filter(None, (check(attempt) for check in checks)), attempt.found)
