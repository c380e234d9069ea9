"""Strings. One character is its code; any other is −1 − its place in a pool, where its length leads."""

from llvmlite import ir
from numba import types

from pseudo.engines.native.control import Reason, Word
from pseudo.engines.native.machine.code import INTEGER, WORD, Code, Raw, Value, primitive


def _pooled(code: Code, text: Raw, offset: Raw) -> Raw:
    place = code.add(code.select(code.is_(text, "<", 0), code.not_(text), WORD(0)), offset)
    pool = code.fetch(INTEGER, code.word(Word.TEXTS), "texts").raw
    codes = code.at(pool, 0, ir.IntType(32))
    return code.zext(code.fetch(types.uint32, code.gep(codes, [place]), "texts").raw, WORD)


def text_length(code: Code, text: Value) -> Raw:
    return code.select(code.is_(text.raw, "<", 0), _pooled(code, text.raw, WORD(0)), WORD(1))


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
    return code.select(code.is_(text, "<", 0), _pooled(code, text, code.add(position, WORD(1))), text)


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
