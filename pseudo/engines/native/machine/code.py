"""How a primitive is declared, and the tools that it emits code with."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import llvmlite.binding
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from pseudo.engines.native.control import SYMBOL, WORDS, Halt, Reason, Service, Word

# Numba's types and llvmlite's values come with no annotations.
Type = Any
Raw = Any

INTEGER, REAL, BOOLEAN = types.int64, types.float64, types.boolean
WORD, DOUBLE = ir.IntType(64), ir.DoubleType()
_CACHE_LINE = 64
_GUARDED_SITE = types.Tuple([INTEGER, BOOLEAN])

_MEMORY = ctypes.create_string_buffer(8 * WORDS + _CACHE_LINE)
CONTROL = (ctypes.c_int64 * WORDS).from_buffer(_MEMORY, -ctypes.addressof(_MEMORY) % _CACHE_LINE)
llvmlite.binding.add_symbol(SYMBOL, ctypes.addressof(CONTROL))

EXPORTS: dict[str, Any] = {}


class Borrowed(types.Type):  # type: ignore[misc]
    """An array or table that something else keeps alive, so that using it counts no references."""

    def __init__(self, lent: Type) -> None:
        self.lent = lent
        super().__init__(f"Borrowed({lent})")


@register_model(Borrowed)
class _BorrowedModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, borrowed: Borrowed) -> None:
        super().__init__(manager, borrowed, manager.lookup(borrowed.lent).get_value_type())


class Value(NamedTuple):
    type: Type
    raw: Raw
    is_borrowed: bool = False


def plain(given: Type) -> Type:
    """The type of the value itself, or the type that a type constant stands for."""
    if isinstance(given, types.TypeRef | types.NumberClass):
        return given.instance_type
    return given.lent if isinstance(given, Borrowed) else types.unliteral(given)


def primitive(
    result: Type | Callable[..., Type], name: str | None = None
) -> Callable[[Callable[..., Any]], Any]:
    """Declares `emit(code, *values)` as a function for generated code. `result` may be a rule on types."""

    def declare(emit: Callable[..., Any]) -> Callable[..., Any]:
        rule = (lambda *_: result) if isinstance(result, types.Type) else result
        EXPORTS[name or emit.__name__] = make_primitive(emit.__name__, rule, emit)
        return emit

    return declare


def make_primitive(name: str, rule: Callable[..., Type], emit: Callable[..., Any]) -> Callable[..., Any]:
    def stub(*_: Any) -> Any:
        raise NotImplementedError(f"{name} exists only in compiled code")

    class Typer(AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(stub)

        def generic(self, arguments: list[Type], keywords: Any) -> Any:
            return rule(*map(plain, arguments))(*map(types.unliteral, arguments))

    def lower(context: Any, builder: Any, signature: Any, arguments: list[Raw]) -> Raw:
        pairs = zip(signature.args, arguments, strict=True)
        values = [Value(plain(given), raw, isinstance(given, Borrowed)) for given, raw in pairs]
        code = Code(context, builder)
        if values and values[0].type == _GUARDED_SITE and "site" in emit.__code__.co_varnames[:2]:
            made = code.guarded(emit, values, signature.return_type)
        else:
            made = emit(code, *values)
        return context.get_dummy_value() if made is None else made

    infer_global(stub, types.Function(Typer))
    lower_builtin(stub, types.VarArg(types.Any))(lower)
    return stub


class Code:
    def __init__(self, context: Any, builder: Any) -> None:
        self.context = context
        self.builder = builder
        self.guard: Raw | None = (
            None  # False in an arm that is worked out though the program does not take it.
        )
        self._passed_over: Any = None
        self._is_apart = False

    def __getattr__(self, instruction: str) -> Any:
        return getattr(self.builder, instruction)

    def guarded(self, emit: Callable[..., Any], values: list[Value], result: Type) -> Raw:
        """Where the guard is false, a write changes nothing, and a failed check makes the result blank."""
        site, guard = self.items(values[0])
        self.guard, self._passed_over = guard.raw, self.append_basic_block()
        held = self.cell(self.context.get_constant_null(result))
        if (made := emit(self, site, *values[1:])) is not None:
            self.store(made, held)
        self.branch(self._passed_over)
        self.position_at_end(self._passed_over)
        return self.load(held)

    def pick(self, condition: Raw, first: Raw, second: Raw) -> Raw:
        """A choice that LLVM is not to turn into a branch."""
        if isinstance(first.type, ir.Aggregate):
            for k in range(len(first.type.elements)):
                parts = (self.extract_value(each, k) for each in (first, second))
                first = self.insert_value(first, self.pick(condition, *parts), k)
            return first
        picked = self.select(condition, first, second)
        picked.set_metadata("unpredictable", self.module.add_metadata([]))
        return picked

    def word(self, index: int) -> Raw:
        """A pointer into the control block."""
        module = self.builder.module
        block = module.globals.get(SYMBOL) or ir.GlobalVariable(module, ir.ArrayType(WORD, WORDS), SYMBOL)
        return self.builder.gep(block, [WORD(0), WORD(int(index))])

    def at(self, address: Raw, words: int = 0, holding: Any = WORD) -> Raw:
        """A pointer to so many words past an address."""
        start = self.builder.inttoptr(address, WORD.as_pointer())
        return self.builder.bitcast(self.builder.gep(start, [WORD(int(words))]), holding.as_pointer())

    def among(self, access: Raw, region: str) -> Raw:
        """Tells LLVM that a load or store touches nothing in any other region of memory."""
        module = self.builder.module
        node = module.add_metadata([region, module.add_metadata(["pseudo"]), WORD(0)])
        access.set_metadata("tbaa", module.add_metadata([node, node, WORD(0)]))
        return access

    def fetch(self, held: Type, pointer: Raw, region: str) -> Value:
        model = self.context.data_model_manager[held]
        return Value(held, model.from_data(self.builder, self.among(self.builder.load(pointer), region)))

    def deposit(self, value: Value, pointer: Raw, region: str) -> None:
        data = self.context.data_model_manager[value.type].as_data(self.builder, value.raw)
        if self.guard:
            data = self.pick(self.guard, data, self.among(self.builder.load(pointer), region))
        self.among(self.builder.store(data, pointer), region)

    def is_(self, left: Raw, operator: str, right: Raw | float) -> Raw:
        right = left.type(right) if isinstance(right, int | float) else right
        compare = self.builder.fcmp_ordered if left.type == DOUBLE else self.builder.icmp_signed
        return compare(operator, left, right)

    def cast(self, value: Value, wanted: Type) -> Raw:
        return self.context.cast(self.builder, value.raw, value.type, wanted)

    def halt(self, site: Value | None, reason: Reason | Raw, *numbers: Raw) -> None:
        if self.guard:
            # Were LLVM to see that this tests the guard, it would branch on that in the usual path too.
            shape = ir.FunctionType(WORD, [WORD])
            hidden = self.asm(shape, "", "=r,0", [self.zext(self.guard, WORD)], side_effect=False)
            hidden.attributes.add("readnone")
            self.cbranch(self.is_(hidden, "!=", 0), taken := self.append_basic_block(), self._passed_over)
            self.position_at_end(taken)
        for index, raw in zip((Word.FIRST_VALUE, Word.SECOND_VALUE), numbers, strict=False):
            self.builder.store(raw, self.word(index))
        if site:
            self.builder.store(site.raw, self.word(Word.SITE))
        self.builder.store(
            WORD(int(reason)) if isinstance(reason, Reason) else reason, self.word(Word.REASON)
        )
        self._leave()

    def _leave(self) -> None:
        if self._is_apart:
            self.builder.ret(cgutils.true_bit)
        else:
            self.context.call_conv.return_user_exc(self.builder, Halt, ())

    def apart(self, name: str, emit: Callable[..., None], *values: Value) -> None:
        """Runs `emit(code, *values)`, which may halt, in a function that is written once for these types."""

        def write(code: Code, *arguments: Raw) -> None:
            code._is_apart = True
            emit(code, *(Value(value.type, raw) for value, raw in zip(values, arguments, strict=True)))
            code.ret(cgutils.false_bit)

        shape = ir.FunctionType(cgutils.bool_t, [value.raw.type for value in values])
        function = self.routine(f"{name}.{[str(value.type) for value in values]}", shape, write, inline=False)
        with self.builder.if_then(self.builder.call(function, [value.raw for value in values]), likely=False):
            self._leave()

    def halt_if(self, condition: Raw, site: Value | None, reason: Reason | Raw, *numbers: Raw) -> None:
        with self.builder.if_then(condition, likely=False):
            self.halt(site, reason, *numbers)

    def ask(self, service: Service, argument: Raw | None = None) -> None:
        """Calls back into Python, which answers nonzero to end the run."""
        shape = ir.FunctionType(WORD, [WORD, WORD])
        callback = self.builder.inttoptr(self.builder.load(self.word(Word.CALLBACK)), shape.as_pointer())
        answer = self.builder.call(callback, [WORD(int(service)), argument or WORD(0)])
        self.halt_if(self.is_(answer, "!=", 0), None, Reason.STOPPED)

    def claim(self, cursor: Word, size: Raw, renew: Callable[[], None]) -> Raw:
        """The address of the next `size` bytes in a buffer."""

        def position(index: int) -> Raw:
            return self.fetch(INTEGER, self.word(index), "control").raw

        with self.builder.if_then(
            self.is_(self.add(position(cursor), size), ">", position(cursor + 1)), likely=False
        ):
            renew()
        address = position(cursor)
        self.deposit(Value(INTEGER, self.add(address, size)), self.word(cursor), "control")
        return address

    def routine(self, name: str, shape: Any, emit: Callable[..., None], inline: bool = True) -> Raw:
        """A function that `emit(code, *arguments)` writes once. It cannot halt."""
        function = cgutils.get_or_insert_function(self.builder.module, shape, f"pseudo.{name}")
        if function.is_declaration:
            function.linkage = "linkonce_odr"
            if not inline:
                function.attributes.add("noinline")
            emit(Code(self.context, ir.IRBuilder(function.append_basic_block())), *function.args)
        return function

    def external(self, name: str, result: Any, *arguments: Raw) -> Raw:
        """Calls a function of the C library, or of Numba's runtime."""
        shape = ir.FunctionType(result, [each.type for each in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, shape, name), arguments)

    def cell(self, initial: Raw) -> Raw:
        return cgutils.alloca_once_value(self.builder, initial)

    @contextmanager
    def counting(self, count: Raw) -> Iterator[Raw]:
        with cgutils.for_range(self.builder, count) as loop:
            yield loop.index

    @contextmanager
    def repeating(self, test: Callable[[], Raw]) -> Iterator[None]:
        head, body, done = (self.builder.append_basic_block(name) for name in ("test", "body", "done"))
        self.builder.branch(head)
        self.builder.position_at_end(head)
        self.builder.cbranch(test(), body, done)
        self.builder.position_at_end(body)
        yield
        self.builder.branch(head)
        self.builder.position_at_end(done)

    def items(self, group: Value) -> list[Value]:
        return [Value(each, self.builder.extract_value(group.raw, k)) for k, each in enumerate(group.type)]

    def scalars(self, value: Value) -> list[Value]:
        """The items of a tuple, and theirs."""
        if not isinstance(value.type, types.BaseTuple):
            return [value]
        return [scalar for item in self.items(value) for scalar in self.scalars(item)]

    def keep(self, value: Value) -> Raw:
        """A new reference to a value found on the heap.

        Numba would cancel its own increment against the later decrement, even where a call in between
        drops the heap's reference. This one it cannot see.
        """
        for _, meminfo in self.context.nrt.get_meminfos(self.builder, value.type, value.raw):
            with self.builder.if_then(cgutils.is_not_null(self.builder, meminfo), likely=True):
                self.recount(meminfo, 1)
        return value.raw

    def recount(self, meminfo: Raw, change: int) -> Raw:
        pointer = self.builder.bitcast(meminfo, WORD.as_pointer())
        count = self.add(self.fetch(INTEGER, pointer, "counts").raw, WORD(change))
        self.deposit(Value(INTEGER, count), pointer, "counts")
        return count

    def share(self, value: Value) -> Raw:
        """A new reference to an argument."""
        if value.is_borrowed:
            return self.keep(value)
        self.context.nrt.incref(self.builder, value.type, value.raw)
        return value.raw

    def release(self, value: Value) -> None:
        self.context.nrt.decref(self.builder, value.type, value.raw)


@primitive(lambda value: value)
def own(code: Code, value: Value) -> Raw:
    return code.keep(value)


@primitive(lambda condition, first, second: first)
def pick(code: Code, condition: Value, first: Value, second: Value) -> Raw:
    return code.pick(condition.raw, first.raw, code.cast(second, first.type))


@primitive(lambda wanted: wanted)
def blank(code: Code, wanted: Value) -> Raw:
    """What a variable holds before it is assigned."""
    return code.context.get_constant_null(wanted.type)


@primitive(types.none)
def stop(code: Code, reason: Value) -> None:
    """For helpers, whose site has been noted by `at`."""
    code.halt_if(cgutils.true_bit, None, reason.raw)
