"""Strings. One character is its code; any other is −1 − its place in a pool, as `texts` lays it out."""

from llvmlite import ir

from pseudo.engines.native.control import Reason, Word
from pseudo.engines.native.machine.code import INTEGER, WORD, Code, Raw, Value, primitive


def _pooled(code: Code, text: Raw, word: int) -> Raw:
    """One character reads the start of the pool, which is laid out as a wide string of one."""
    place = code.select(code.is_(text, "<", 0), code.not_(text), WORD(0))
    pool = code.fetch(INTEGER, code.word(Word.TEXTS), "texts").raw
    return code.fetch(INTEGER, code.gep(code.at(pool, word), [place]), "texts").raw


def text_length(code: Code, text: Value) -> Raw:
    return _pooled(code, text.raw, 0)


@primitive(INTEGER)
def character(code: Code, site: Value, text: Value, position: Value) -> Raw:
    size = text_length(code, text)
    code.halt_if(code.icmp_unsigned(">=", position.raw, size), site, Reason.INDEX, position.raw, size)
    return _character(code, text.raw, position.raw)


@primitive(INTEGER)
def code_of(code: Code, site: Value, text: Value) -> Raw:
    code.halt_if(code.is_(text.raw, "<", 0), site, Reason.FAULT)
    return text.raw


@primitive(INTEGER)
def single(code: Code, site: Value, text: Value) -> Raw:
    """For a chain of comparisons, which can order only single characters."""
    code.halt_if(code.is_(text.raw, "<", 0), site, Reason.KIND)
    return text.raw


def _character(code: Code, text: Raw, position: Raw) -> Raw:
    found, start = code.cell(WORD(0)), _pooled(code, text, 2)

    def read(bits: int) -> Raw:
        return code.zext(
            code.among(code.load(code.gep(code.at(start, 0, ir.IntType(bits)), [position])), "texts"), WORD
        )

    with code.if_else(code.is_(_pooled(code, text, 1), "==", 1), likely=True) as (narrow, wide):
        with narrow:
            code.store(read(8), found)
        with wide:
            code.store(code.select(code.is_(text, "<", 0), read(32), text), found)
    return code.load(found)


@primitive(INTEGER)
def text_order(code: Code, a: Value, b: Value) -> Raw:
    """Below zero if `a` comes first, and zero if they are the same."""
    order = code.cell(code.sub(a.raw, b.raw))
    with code.if_then(code.is_(code.or_(a.raw, b.raw), "<", 0)):
        sizes = text_length(code, a), text_length(code, b)
        shared, position = code.select(code.is_(sizes[0], "<", sizes[1]), *sizes), code.cell(WORD(0))
        code.store(WORD(0), order)
        with code.repeating(
            lambda: code.and_(code.is_(code.load(position), "<", shared), code.is_(code.load(order), "==", 0))
        ):
            here = code.load(position)
            code.store(code.sub(_character(code, a.raw, here), _character(code, b.raw, here)), order)
            code.store(code.add(here, WORD(1)), position)
        code.store(
            code.select(code.is_(code.load(order), "==", 0), code.sub(*sizes), code.load(order)), order
        )
    return code.load(order)
