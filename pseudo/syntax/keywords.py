"""Every keyword and every spelling of a sign. Words are in lower case."""

from pseudo.syntax.names import BACKSLASH_LETTERS


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


COMMENT_MARKS = ("△", "//", "#", "▷", "▹", "⊳", "►", "▶", "▸", "▻")
# A line that starts with one of these and a colon is a comment.
COMMENT_HEADINGS = words(
    "input inputs output outputs pre post precondition postcondition preconditions postconditions require "
    "requires ensure ensures 输入 输出"
)
# So is one that starts with one of these, which need their capital.
CAPITAL_HEADINGS = words("Data Result Purpose Description Note")
# And one that starts with `Algorithm`, one of these and a colon.
ALGORITHM_HEADINGS = COMMENT_HEADINGS | words("parameter parameters description overview outline steps")

DEFINITIONS = _spellings(
    {"procedure": "procedure proc algorithm subroutine 算法", "function": "function func def"}
)
# The words that start a block or go on with one.
HEADERS = _spellings(
    {
        "if": "if",
        "elseif": "elseif elif elsif else-if",
        "else": "else otherwise",
        "while": "while",
        "for": "for foreach forall for-each",
        "loop": "loop",
        "repeat": "repeat",
        "until": "until",
    }
)
OPENERS = words("do then begin")
# Each closer, and the block that it closes; a bare `end` closes any.
CLOSERS = _spellings(
    {
        "": "end done od",
        "if": "endif end-if end_if fi",
        "for": "endfor end-for end_for endforeach",
        "while": "endwhile end-while end_while wend",
        "loop": "endloop end-loop",
        "procedure": "endprocedure endproc endfunction endalgorithm",
    }
)
COMMANDS = _spellings(
    {
        "return": "return",
        "print": "print output write display println writeln",
        "error": "error",
        "call": "call",
        "break": "break",
        "continue": "continue",
        "exchange": "exchange swap",
        "let": "let",
        "set": "set",
        "create": "create allocate",
        "increment": "increment",
        "decrement": "decrement",
        "global": "global",
        "parameter": "parameter",
        "use": "use",
    }
)
# These may stand at the front of an assignment, as in `int n ← 0`.
TYPES = words("var int integer real float double bool boolean string const initialize initialise")
LOOP_WORDS = _spellings({"to": "to upto", "downto": "downto down-to", "by": "by step"})
QUANTIFIERS = words("each all every")
WORD_OPERATORS = {"and": "and", "or": "or", "mod": "mod", "div": "div", "in": "∈"}
CONSTANTS = _spellings({"true": "true", "false": "false", "nil": "nil null none", "∞": "infinity inf"})
BIG_OPERATORS = _spellings(
    {"Σ": "Σ sum", "Π": "Π prod", "max": "max", "min": "min", "argmax": "argmax", "argmin": "argmin"}
)
BRACKETLESS = words("sin cos tan tanh exp ln log lg sqrt abs floor ceil round")
# What `let X be a new …` can name, in the singular.
ARRAY_NOUNS = words("array table matrix vector map dictionary")
COLLECTION_NOUNS = words("set queue stack list sequence")

# The words that never end an operand.
RESERVED = words("and or not mod div in is if then else while for do until to downto return print with")
KEYWORDS = words("new be by from forever").union(
    RESERVED, OPENERS, DEFINITIONS, HEADERS, CLOSERS, COMMANDS, LOOP_WORDS, QUANTIFIERS
)

# Single characters that are another character in a different font.
LOOKALIKES = _spellings(
    {
        "-": "− – — ‐ ‑ ‒ ﹣",
        "*": "∗",
        "/": "∕ ⁄",
        "|": "∣",
        "[": "【",
        "]": "】",
        ",": "、",
        ".": "。",
        "^": "ˆ",
        "Δ": "∆",
        "Σ": "∑",
        "Π": "∏",
    }
)
# Each spelling of a sign. `=`, `<-` and `||` are read by their place in the line.
SIGNS = _spellings(
    {
        "←": "← := ⟵ ⇐ ≔ ⬅",
        "↔": "↔ <-> ⟷ ⇔ ⇄",
        "≐": "≐ ≜",
        "==": "==",
        "≠": "≠ != <> =\u0338 \u0338=",
        "≤": "≤ <= ⩽ ≦",
        "≥": "≥ >= ⩾ ≧",
        "∈": "∈ ∊",
        "∉": "∉ ∈\u0338 \u0338∈",
        "and": "&& ∧",
        "or": "∨",
        "not": "! ¬",
        "mod": "%",
        "*": "* ×",
        "/": "/ ÷",
        "·": "· ⋅ ∙ •",
        "^": "^ **",
        "-": "- ∖",
        "…": "… ‥ ⋯ .. ...",
        ".": ". -> →",
        "∅": "∅ Ø ⌀",
        "⟨": "⟨ 〈 \u2329",
        "⟩": "⟩ 〉 \u232a",
        "⌊": "⌊ ⎣",
        "⌋": "⌋ ⎦",
        "⌈": "⌈ ⎡",
        "⌉": "⌉ ⎤",
        "‖": "‖ ∥",
        "ᵀ": "ᵀ ⊤",
        "<<": "<< ≪",
        ">>": ">> ≫",
    }
) | {sign: sign for sign in words("= <- || < > + & | ⊙ ∪ ∩ ⊆ √ ∇ ∞ ( ) [ ] { } , ; : ++ -- += -= *= /= %=")}
UPDATES = {"+=": "+", "-=": "-", "*=": "*", "/=": "/", "%=": "mod"}
BRACKETS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}

# What follows a backslash, and the symbol that it types.
BACKSLASH_SYMBOLS = BACKSLASH_LETTERS | _spellings(
    {
        "←": "gets leftarrow",
        "↔": "leftrightarrow",
        "≐": "doteq",
        "≠": "ne neq",
        "≤": "le leq",
        "≥": "ge geq",
        "∈": "in",
        "∉": "notin",
        "⊆": "subseteq",
        "∪": "cup",
        "∩": "cap",
        "∖": "setminus",
        "∅": "emptyset varnothing",
        "∞": "infty",
        "∇": "nabla",
        "Σ": "sum",
        "Π": "prod",
        "√": "sqrt",
        "×": "times",
        "·": "cdot",
        "⊙": "odot",
        "ᵀ": "top",
        "…": "dots ldots cdots",
        "⌊": "lfloor",
        "⌋": "rfloor",
        "⌈": "lceil",
        "⌉": "rceil",
        "⟨": "langle",
        "⟩": "rangle",
        "‖": "Vert",
        "∧": "land wedge",
        "∨": "lor vee",
        "¬": "neg lnot",
        "△": "triangle",
    }
)
