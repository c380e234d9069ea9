"""What a file's procedures show about the spellings of its top-level variables."""

from collections import Counter
from collections.abc import Collection, Iterator

from pseudo.analysis.mentions import READING, Mention, Role
from pseudo.analysis.readings.spellings import SharedUse, Spellings, is_one_letter
from pseudo.syntax.names import fold


def declared_by_global(procedures: Collection[list[Mention]], top: list[Mention]) -> list[str]:
    """The spellings that `global` declares at the top level. Any other may be just another case of one."""
    lists = [_globals(mentions) for mentions in procedures]
    everywhere = list(dict.fromkeys(text for each in lists for text in each))
    shown = {m.name.text for m in top if m.role not in READING or is_one_letter(fold(m.name.text))}
    shown.update(text for text in _in_two_cases(everywhere) if is_one_letter(fold(text)))
    shown.update(text for each in lists for text in _in_two_cases(each))
    return [text for text in everywhere if text in shown]


def shared_uses(procedures: Collection[list[Mention]], top: list[Mention]) -> Iterator[SharedUse]:
    """Each procedure's mentions of the globals and of the file's inputs."""
    inputs = {mention.name.text for mention in top if mention.role is Role.INPUT}
    for mentions in procedures:
        globals_ = _globals(mentions)
        parted = Spellings(mentions, ()).parted if globals_ else set()
        by_key = {fold(text): text for text in globals_ if fold(text) not in parted}
        own = {m.name.text for m in mentions if m.role in (Role.PARAMETER, Role.BOUND)}
        found: dict[str, list[Mention]] = {}
        for mention in mentions if globals_ or inputs else ():
            text = by_key.get(fold(mention.name.text), mention.name.text)
            is_shared = text in globals_ or (text in inputs and text not in own)
            if is_shared and mention.role is not Role.GLOBAL:
                found.setdefault(text, []).append(mention)
        yield from (SharedUse(*each) for each in found.items())


def _globals(mentions: list[Mention]) -> list[str]:
    return list(dict.fromkeys(mention.name.text for mention in mentions if mention.role is Role.GLOBAL))


def _in_two_cases(spellings: list[str]) -> list[str]:
    counts = Counter(map(fold, spellings))
    return [text for text in spellings if counts[fold(text)] > 1]
