"""Defines the block of words through which compiled code and Python talk during a run."""

from enum import IntEnum, auto

SYMBOL = "pseudo_control"
DRAWS_AT_ONCE = 312
_SIZE_CLASSES = 256


class Word(IntEnum):
    STOP = 0  # Python sets it to end the run.
    SITE = auto()  # Where the run stopped, why, and two numbers for the message.
    REASON = auto()
    FIRST_VALUE = auto()
    SECOND_VALUE = auto()
    CALLBACK = auto()
    EXCEPTION = auto()  # What Numba is to raise.
    OUTPUT = auto()  # Each of these pairs is the next address in a buffer, and the buffer's end.
    OUTPUT_END = auto()
    ARENA = auto()
    ARENA_END = auto()
    FRESH = auto()
    FRESH_END = auto()
    REGION = auto()
    REGION_END = auto()
    NEWEST = auto()  # The chain of memory from the C library, and how many more bytes it may take.
    ROOM = auto()
    INPUTS = auto()  # Points at the address of the next input.
    INPUT = auto()
    TEXTS = auto()
    STACK_END = auto()
    DONE = auto()
    TOTAL = auto()
    ZERO = auto()
    DRAWS_USED = auto()
    DRAWS = 32
    TWISTER = DRAWS + DRAWS_AT_ONCE
    FREED = TWISTER + DRAWS_AT_ONCE
    GLOBALS = FREED + _SIZE_CLASSES


WORDS = 1 << 14
BUCKETS = 1 << 10  # Of the hash table that finds an array's fields.


class Reason(IntEnum):
    FAULT = 0  # The program is wrong.
    INDEX = auto()
    UNSET = auto()
    DEPTH = auto()
    STOPPED = auto()
    # From here on the program may be right, but has met a limit of this engine. `halts` words each one.
    OVERFLOW = auto()
    INEXACT = auto()
    NEGATIVE_POWER = auto()
    LONG_LOOP = auto()
    WIDE_DRAW = auto()
    KIND = auto()
    NO_ORDER = auto()
    NO_ROWS = auto()
    NO_VALUE = auto()
    OBJECT_SHOWN = auto()
    MANY_OBJECTS = auto()
    MEMORY = auto()
    STACK = auto()
    DOUBTED = auto()


class Service(IntEnum):
    """Lists what compiled code can ask of Python."""

    ROOM_FOR_OUTPUT = 0
    PRINT = auto()


class Box(IntEnum):
    """Lists what a value of mixed kinds holds, when it is not a number."""

    BOOLEAN = 1
    OBJECT = auto()
    SYMBOL = auto()
    TEXT = auto()
    PROCEDURE = auto()


BOX_BASE, PAYLOAD_BITS = 0xFFF8, 48


class Halt(Exception):
    """Compiled code has stopped; the control block says why."""


class BeyondNative(Exception):
    """Python's side of a run has met a limit."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


# An entry that was never set holds one of these.
UNSET_INTEGER = -(2**63)
UNSET_REAL_BITS = 0x7FF4_5EED_5EED_5EED
UNSET_BOOLEAN = 2
# From here up, an integer prints differently from the real that equals it.
EXACT_BELOW = 1e14
