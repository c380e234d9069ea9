"""What the native lowering has no code for is refused, rather than compiled to nothing."""

import pytest

from pseudo.engines.native.refusals import Unsupported
from pseudo.engines.native.lowering import NativeLowering
from pseudo.engines.native.preparation import _Flattener
from pseudo.lowering.statements import FunctionLowering
from tests import cases


def test_a_write_that_falls_to_the_python_lowering_is_refused(monkeypatch):
    monkeypatch.setattr(NativeLowering, "assign", FunctionLowering.assign)
    with pytest.raises(Unsupported, match=r"case\.pseudo:1:1:"):
        cases.run("x ← 2\nprint x", engine="native")


def test_a_big_operator_that_is_not_written_out_is_refused(monkeypatch):
    monkeypatch.setattr(_Flattener, "wants", lambda self, expression: False)
    with pytest.raises(Unsupported, match=r"case\.pseudo:2:7:"):
        cases.run("A ← [1, 2]\nprint Σ_{x ∈ A} x²", engine="native")
