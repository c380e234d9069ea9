"""Optimises a program as one whole, of which only the entry point can be called from outside."""

from functools import partial
from typing import Any

import llvmlite.binding as llvm
from numba import types

from pseudo.engines.native.machine.code import Code, primitive
from pseudo.engines.native.machine.counts import counting_module


@primitive(types.none)
def whole_program(code: Code) -> None:
    """Marks the entry point."""
    library = code.context.active_code_library
    library._optimize_final_module = partial(_optimise, code.context, library, code.builder.function.name)


def _optimise(context: Any, library: Any, entry: str) -> None:
    """Numba's two rounds. The first cancels pairs of its counting calls, so ours come in only after it."""
    module, passes = library._final_module, library.codegen._module_pass_manager
    manager, builder = passes(loop_vectorize=False, slp_vectorize=False, opt=0, cost="cheap")
    manager.run(module, builder)
    counting = llvm.parse_assembly(str(counting_module(context, library)))
    counting.data_layout = module.data_layout
    module.link_in(counting)
    for function in module.functions:
        is_entry = function.name == entry or function.name.startswith("_ZN7cpython")
        if not (function.is_declaration or is_entry):
            function.linkage = "internal"
    manager, builder = passes()
    manager.run(module, builder)
    if any(function.name.startswith("NRT_MemInfo_") for function in module.functions):
        raise TypeError("a helper has Numba make an array, which would not be counted as ours are")
