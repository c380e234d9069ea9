"""A saved sweep is the same whichever language it was made in, and opens in the reader's."""

import pytest

import pseudo
from tests.cases import source

FAILING = source("parameter n ← 1\nfunction F(x)\n    return x\nreturn F(if random() < 2 then [[n]] else n)")


@pytest.mark.parametrize(("maker", "reader", "label"), [("zh", "en", "error: "), ("en", "zh", "错误: ")])
def test_a_saved_failure_is_shown_in_the_readers_language(maker, reader, label, tmp_path, monkeypatch):
    def messages(language, path):
        monkeypatch.setenv("PSEUDO_LANG", language)
        return [each.message for each in pseudo.sweep(FAILING, runs=2, seed=1, save=path).faults]

    messages(maker, tmp_path / "made.sweep")
    expected = messages(reader, tmp_path / "fresh.sweep")
    assert expected[0].startswith(label)
    assert messages(reader, tmp_path / "made.sweep") == expected
    assert (tmp_path / "made.sweep").read_bytes() == (tmp_path / "fresh.sweep").read_bytes()
