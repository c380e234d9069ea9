"""A typeset page shows the types and the nouns that the tree keeps."""

import re

import pytest

from pseudo.analysis.files import Loader
from pseudo.source import Source
from pseudo.teaching.typesetting.html import to_html
from pseudo.teaching.typesetting.latex import to_latex


def rows(text):
    page = to_html(Loader().parse(Source(text, "listing.pseudo")))
    codes = re.findall(r'<div class="row".*?</div>', page)
    return [" ".join(re.sub("<.*?>", "", code).split()) for code in codes]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("int h = 7", ["integer h ← 7"]),
        ("const int h = 7", ["const integer h ← 7"]),
        ("integer i, j\ni ← 1", ["integer i, j", "i ← 1"]),
        (
            "function F(var a, b : integer) : real\n    return a",
            ["function F(var integer a, var integer b) : real"],
        ),
        ("Q ← empty queue", ["Q ← empty queue"]),
        ("for each vertex u ∈ V\n    print u", ["for each vertex u ∈ V do"]),
        ("𝐱 ← 𝒮", ["𝐱 ← 𝒮"]),
    ],
)
def test_a_row_shows_what_was_declared(text, shown):
    assert rows(text)[: len(shown)] == shown


def test_latex_sets_script_and_bold_letters_in_their_fonts():
    document = to_latex(Loader().parse(Source("𝐱 ← 𝒮 + ℛ + 𝛉", "listing.pseudo")))
    assert r"\mathbf{x} \gets \mathcal{S} + \mathcal{R} + \boldsymbol{\theta}" in document.text
    assert not document.lost
