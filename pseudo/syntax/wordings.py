"""Reads `grammars/wordings.phrases`, which holds the notation's word lists and phrases."""

import re

from pseudo import folders


class Wordings:
    """Holds a file of wordings. Its phrases are still text, which `PhraseIndex` compiles."""

    def __init__(self, text: str) -> None:
        self.lists: dict[str, list[str]] = {}
        self.sections: dict[str, list[str]] = {}
        section: list[str] = []
        for line in re.sub(r"\n +", " ", text).splitlines():
            directive, _, rest = line.partition(" ")
            if directive == "words":
                self._add_list(*rest.split(": ", 1))
            elif directive == "section":
                section = self.sections.setdefault(rest, [])
            elif directive == "phrase":
                section.append(rest)
            elif directive not in ("", "△"):
                raise ValueError(f"this line is no word list, section or phrase: {line}")

    def _add_list(self, name: str, text: str) -> None:
        found: list[str] = []
        for word in text.split():
            found += self.lists[word[1:]] if word.startswith("@") else [word]
        for key in {name, name.partition(".")[0]}:
            self.lists.setdefault(key, []).extend(found)

    def words(self, name: str) -> frozenset[str]:
        return frozenset(self.lists[name])

    def meanings(self, family: str) -> dict[str, str]:
        """Maps each spelling in a family to what it means."""
        prefix = f"{family}."
        members = (name for name in self.lists if name.startswith(prefix))
        return {word: name.removeprefix(prefix) for name in members for word in self.lists[name]}


WORDINGS = Wordings((folders.GRAMMARS / "wordings.phrases").read_text(encoding="utf-8"))
