"""Escapes users' characters for LaTeX.

Only what these tables know gets through; the rest shows as its code point.
"""

import re
import unicodedata

from pseudo.syntax.keywords import BACKSLASH_SYMBOLS
from pseudo.syntax.names import GREEK, MARKS, plain

# The longest run of characters that is left with no place to break.
LONGEST_WORD = 30


def _pairs(text: str) -> dict[str, str]:
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=True))


MATHEMATICS = (
    {sign: f"\\{name}" for name, sign in reversed(BACKSLASH_SYMBOLS.items())}
    | {letter: f"\\{name}" for letter, name in GREEK.items()}
    | {letter: f"\\mathrm{{{twin}}}" for letter, twin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)}
    | _pairs(r"""
        ← \gets  ≤ \le  ≥ \ge  ≠ \ne  … \ldots  ∧ \land  ∨ \lor  ¬ \neg  ∅ \emptyset  ‖ \|  √ \surd
        ε \varepsilon  φ \varphi  ς \varsigma  ο o  ∑ \sum  ∏ \prod  ∫ \int  ∂ \partial  − -  ⊤ \top  ⊥ \bot
        ′ {}'  ᵀ {}^{\top}  → \to  ↑ \uparrow  ↓ \downarrow  ⇒ \Rightarrow  ⇐ \Leftarrow  ⇔ \Leftrightarrow
        ↦ \mapsto  ⟵ \longleftarrow  ⟶ \longrightarrow  ≈ \approx  ≡ \equiv  ∼ \sim  ∝ \propto  ≪ \ll  ≫ \gg
        ± \pm  ÷ \div  ⋅ \cdot  ∘ \circ  • \bullet  ∗ \ast  ⊕ \oplus  ⊗ \otimes  ⊂ \subset  ⊃ \supset
        ⊇ \supseteq  ∀ \forall  ∃ \exists  ∣ \mid  ⋯ \cdots  ‥ ..  ° {}^{\circ}  ▷ \triangleright
        ≜ \triangleq  ✓ \checkmark  ℝ \mathbb{R}  ℕ \mathbb{N}  ℤ \mathbb{Z}  ℚ \mathbb{Q}  𝔼 \mathbb{E}
        ⟨ \langle  ⟩ \rangle  ⩽ \le  ⩾ \ge  < <  > >  | |  \ \backslash  { \{  } \}
    """)
)
_TEXT = _pairs(r"""
    # \#  $ \symbol{36}  % \%  & \&  _ \_  ^ \^{}  ~ \~{}  " \texttt{\char34}  ` \`{}  ' '{}  - -{}
    ‘ {}`{}  ’ '{}  “ {}``{}  ” ''{}  ß \ss{}  æ \ae{}  Æ \AE{}  œ \oe{}  Œ \OE{}  ø \o{}  Ø \O{}  ł \l{}
    – --{}  — ---{}  Ł \L{}  ı \i{}  § $\mathsection$  † $\dagger$
""")
_TEXT_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0307": "dot", "\u20d7": "vec"}
_CHARACTER = re.compile(f".[{MARKS}]*", re.DOTALL)


def characters(text: str) -> list[str]:
    """Splits text into characters, each with its combining marks."""
    return _CHARACTER.findall(text)


def as_symbol(character: str) -> str | None:
    """Sets a letter or sign, with any accent, in math mode, or returns None if it cannot."""
    base, *marks = list(character if character in MATHEMATICS else unicodedata.normalize("NFD", character))
    symbol = base if base.isascii() and base.isalpha() else MATHEMATICS.get(base) or _styled(base)
    if symbol is None or not all(mark in _MATH_ACCENTS for mark in marks) or len(marks) > 2:
        return None
    for mark in marks:
        symbol = f"\\{_MATH_ACCENTS[mark]}{{{symbol}}}"
    return symbol


def _styled(letter: str) -> str | None:
    """Sets a script, bold or double-struck letter, such as `𝒮` or `𝐱`, in the font that LaTeX has for it."""
    style, twin = unicodedata.name(letter, ""), plain(unicodedata.normalize("NFKC", letter))
    if not unicodedata.decomposition(letter).startswith("<font>") or not twin.isalpha():
        return None
    if twin.isascii() and twin.isupper() and ("SCRIPT" in style or "DOUBLE-STRUCK" in style):
        return f"\\mathcal{{{twin}}}" if "SCRIPT" in style else f"\\mathbb{{{twin}}}"
    if twin.isascii() and ("FRAKTUR" in style or "BLACK-LETTER" in style):
        return f"\\mathfrak{{{twin}}}"
    if "BOLD" in style and twin.isascii():
        return f"\\boldsymbol{{{twin}}}" if "ITALIC" in style else f"\\mathbf{{{twin}}}"
    return f"\\boldsymbol{{{MATHEMATICS[twin]}}}" if "BOLD" in style and twin in MATHEMATICS else None


class Escaper:
    """It remembers what the document must load for its text, and what could not be shown."""

    def __init__(self) -> None:
        self.has_chinese = False
        self.lost: set[str] = set()

    def text(self, text: str, typewriter: bool = False) -> str:
        parts, run = [], 0
        for character in characters(text):
            run = 0 if character.isspace() else run + 1
            if run and run % LONGEST_WORD == 0:
                parts.append("\\allowbreak ")
            parts.append(self._character(character, typewriter))
        return re.sub(r"(?<=[-'])\{\}(?=[A-Za-z0-9 ])", "", "".join(parts))

    def _character(self, character: str, typewriter: bool) -> str:
        base, *marks = list(unicodedata.normalize("NFD", character))
        if character.isspace():
            return "\\ " if typewriter else " "
        if typewriter and len(character) == 1 and character in '\\{}<>|_^~#$%&"':
            return f"\\symbol{{{ord(character)}}}"
        if character in _TEXT:
            return _TEXT[character]
        if character in MATHEMATICS:
            return f"${MATHEMATICS[character]}$"
        if character.isascii() and character.isprintable():
            return character
        if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _TEXT_ACCENTS:
            if not typewriter or marks[0] not in "\u0307\u030b":  # The typewriter font lacks these two.
                return f"\\{_TEXT_ACCENTS[marks[0]]}{{{base}}}"
        if symbol := as_symbol(plain(character)) if len(characters(plain(character))) == 1 else None:
            return f"${symbol}$"
        if _is_in_chinese_font(character):
            self.has_chinese = True
            return character
        return self._respelt(character, typewriter)

    def _respelt(self, character: str, typewriter: bool) -> str:
        simpler = unicodedata.normalize("NFKC", character).replace("⁄", "/")
        if simpler == character:
            self.lost.add(character)
            return "".join(f"[U+{ord(part):04X}]" for part in character)
        inner = self.text(simpler, typewriter)
        tag = unicodedata.decomposition(character[0]).partition(" ")[0]
        command = {"<super>": "textsuperscript", "<sub>": "textsubscript"}.get(tag)
        return f"\\{command}{{{inner}}}" if command else inner


def _is_in_chinese_font(character: str) -> bool:
    """The font holds the simplified characters of GB 2312."""
    return len(character) == 1 and character >= "\u3000" and bool(character.encode("gb2312", "ignore"))
