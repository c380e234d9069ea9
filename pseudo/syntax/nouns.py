"""The words that may describe a new collection, or the items of a loop.

These lists hold what is known to be harmless. Any other word might change the meaning, and is not dropped.
"""

import re
from collections.abc import Collection, Sequence

from pseudo.syntax import keywords
from pseudo.syntax.tokens import Token

# Which item leaves these depends on the word, so the tree keeps it.
ORDERED = keywords.words("queue stack deque heap")
STRUCTURES = ORDERED | keywords.ARRAY_NOUNS | keywords.COLLECTION_NOUNS | keywords.words("tree graph node")
ARTICLES = keywords.words("a an the two three new empty initially")
_IDLE_ADJECTIVES = ARTICLES | keywords.words(
    "fifo lifo linked singly doubly singly-linked doubly-linked dynamic resizable hash lookup associative "
    "temporary auxiliary helper local output result memo adjacency square one-dimensional two-dimensional "
    "three-dimensional integer int real boolean bool string character char numeric unordered unsorted "
    "circular visited explored frontier open closed work call operator operand undo"
)

# These say only what the items are.
_ITEMS = keywords.words(
    "element item member entry value key object thing record row cell number integer int real float double "
    "character char symbol string word line token name pair triple tuple list array vector set sequence "
    "vertex node edge arc link point interval state action reward episode step trial iteration round sample "
    "example instance feature label class task job activity process request event query rule term variable "
    "person student city coin weight price score mark grade card move colour color denomination bucket "
    "var component cluster block piece day time letter digit bit"
)
# These pick out what stands in some relation to another value, so they fit only `Adj[u]` or `u.children`.
_RELATIVES = keywords.words(
    "neighbor neighbour child parent successor predecessor ancestor descendant friend dependency prerequisite"
)
_PLURALS = {"matrices": "matrix", "dictionaries": "dictionary", "vertices": "vertex", "children": "child"}


def singular(word: str) -> str:
    return _PLURALS.get(word) or (word[:-1] if word.endswith("s") and not word.endswith("ss") else word)


def structure_named(words: Sequence[Token]) -> str:
    """`a new, empty priority queue` as `priority queue`."""
    *adjectives, last = words
    noun = singular(last.key) if singular(last.key) in STRUCTURES else last.text
    if noun in keywords.ARRAY_NOUNS:
        return noun  # Its entries start with no values, so nothing that is said of them can go unnoticed.
    return " ".join([*(word.key for word in adjectives if word.key not in _IDLE_ADJECTIVES | _ITEMS), noun])


def only_names_items(word: str, items: Sequence[Token], made: Collection[str]) -> bool:
    """Whether the word in `for each vertex u ∈ V` leaves no item out. `made` are the words after `new`."""
    keys = [token.key for token in items]
    if word in ("index", "position", "column"):
        return any(key in ("…", "to", "downto") for key in keys) or _is_named_after(word, items)
    if word in _RELATIVES and any(key in ("[", "(", ".") for key in keys):
        return True
    return singular(word) in _ITEMS or word in made or _is_named_after(word, items)


def _is_named_after(word: str, items: Sequence[Token]) -> bool:
    """As in `for each prime p ∈ primes`."""
    names = (token.text for token in items if token.kind in ("word", "field"))
    parts = (part.lower() for name in names for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name))
    plurals = (word + "es", word[:-1] + "ies", word[:-1] + "ves")
    return len(word) > 1 and any(singular(part) == singular(word) or part in plurals for part in parts)
