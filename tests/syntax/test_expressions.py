"""How expressions group. A reading is written with the operator first."""

import pytest

from pseudo.source import Source
from pseudo.syntax import nodes as n
from pseudo.syntax.names import GREEK, fold, plain
from pseudo.syntax.parser import parse, parse_expression
from pseudo.syntax.printer import print_expression

NAMES = ["a", "b", "n", "x", "w", "top-sum", "sum", "Δw", "α", "γ", "V_old"]


def reading(node):
    if isinstance(node, n.Name):
        return node.text
    if isinstance(node, n.Number | n.Constant | n.Text):
        return str(node.value)
    head = getattr(node, "operator", None) or "".join(getattr(node, "operators", ())) or type(node).__name__
    return f"({'×' if head == 'Binary' else head} {' '.join(map(reading, node.children()))})"


READINGS = {
    "-2 ^ 2": "(- (^ 2 2))",
    "2 ^ 3 ** -1": "(^ 2 (^ 3 (- 1)))",
    "not a = b or x": "(or (not (= a b)) x)",
    "a & 1 == 0": "(= (& a 1) 0)",
    "1 <= a < n": "(≤< 1 a n)",
    "x<-1": "(< x (- 1))",
    "a % 2 ÷ b": "(/ (mod a 2) b)",
    "top-sum-sum": "(- top-sum sum)",
    "n-heap-size[A]-1": "(- (- n (Apply heap-size A)) 1)",
    "n-1e-3": "(- n 0.001)",
    "n-2x": "(- n (× 2 x))",
    "A.length-n": "(- (Field A length) n)",
    "x->max-degree": "(Field x max-degree)",
    "αΔw": "(× α Δw)",
    "γV_old": "(× γ V_old)",
    "αγwᵀx": "(× (× (× α γ) (ᵀ w)) x)",
    "α (x)²": "(^ (Apply α x) 2)",
    "(1 − γ)(x)": "(× (Group (- 1 γ)) (Group x))",
    "2ⁿ⁻¹": "(^ 2 (Group (- n 1)))",
    "n lg n + 1": "(+ (× n (Apply lg n)) 1)",
    "2|x| + ||a| - |b||": "(+ (× 2 (| x)) (| (- (| a) (| b))))",
    "||w|| > 1 || |x| > 2": "(or (> (‖ w) 1) (> (| x) 2))",
    "γ max_a Q[·, a] * 2 + 1": "(+ (× γ (max a (* (Apply Q (Whole ) a) 2))) 1)",
    "Σ_{i=1}^n (i)": "(Σ i (Range 1 n) (Group i))",
    "∇f(w)ᵀx": "(× (ᵀ (Gradient (Apply f w))) x)",
    "∇_w wᵀx": "(Gradient w (× (ᵀ w) x))",
    "a + b is odd": "(= (mod (Group (+ a b)) 2) 1)",
    "x is not null": "(≠ x nil)",
    "nil[T]": "(Apply nil T)",
    "x.end": "(Field x end)",
    "（１ ＋ ２）": "(Group (+ 1 2))",
    '"（a） \\" △"': '（a） " △',
}


@pytest.mark.parametrize("text", READINGS)
def test_reading(text):
    expression = parse_expression(Source(text), NAMES)
    assert reading(expression) == READINGS[text]
    assert reading(parse_expression(Source(print_expression(expression)), NAMES)) == READINGS[text]


def test_a_bar_among_arguments_is_recorded():
    assert parse_expression(Source("p(s, r | x, |a|)")).bar == 2


def test_an_arrow_that_touches_a_minus_keeps_the_sign():
    assert [reading(s.value) for s in parse(Source("x<--1\nx <-- 1")).body] == ["(- 1)", "1"]


def test_spans_point_into_the_text_as_typed():
    source = Source("\u200bx ← \\alpha ＋ γλ")
    assert [node.span.text for node in parse(source).walk() if isinstance(node, n.Name)] == [
        "x",
        "\\alpha",
        "γ",
        "λ",
    ]


def test_used_files_and_inputs_supply_names():
    program = parse(Source("use sorts\nx ← Time(Merge-Sort, N-f(1))"), lambda name: ["Merge-Sort"], ["N"])
    assert reading(program.body[1].value) == "(Apply Time Merge-Sort (- N (Apply f 1)))"


def test_the_printer_brackets_a_tree_that_was_built_by_hand():
    total = parse_expression(Source("a + b"))
    assert print_expression(n.Binary(total.span, "*", total, total)) == "(a + b) * (a + b)"


def test_names():
    assert fold("Total_Δ") == "total_Δ"
    assert plain("\\varepsilon'") == plain("ϵ’") == "ε′"
    assert GREEK["Δ"] == "Delta"
