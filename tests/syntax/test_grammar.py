import os
import subprocess
import sys

from pseudo.syntax import tables
from pseudo.syntax.table_builder import build_lark, saved_form

PROBE = """
import sys
from pseudo.source import Source
from pseudo.syntax.parser import parse
print(parse(Source("print 1")), "lark" in sys.modules)
"""


def imports_lark(cache):
    environment = {**os.environ, "PSEUDO_CACHE": str(cache)}
    done = subprocess.run(
        [sys.executable, "-c", PROBE], env=environment, capture_output=True, text=True, check=True
    )
    tree, built = done.stdout.rsplit(maxsplit=1)
    assert tree == "Program((Print((Number(1),), None),))"
    return built == "True"


def test_the_grammar_has_no_conflicts():
    assert build_lark(strict=True).rules


def test_the_saved_tables_are_those_of_the_grammar():
    is_current = tables.SAVED_TABLES.read_text(encoding="utf-8") == saved_form()
    assert is_current, "run `python -m pseudo.syntax.table_builder`"


def test_a_first_start_needs_neither_lark_nor_a_cache_folder(tmp_path):
    (tmp_path / "file").touch()
    assert not imports_lark(tmp_path / "file" / "cache")


def test_an_edited_grammar_is_not_read_by_the_saved_tables(monkeypatch):
    monkeypatch.setattr(tables, "grammar_checksum", lambda: 0)
    monkeypatch.setattr("pseudo.syntax.table_builder.build_tables", lambda: "built afresh")
    assert tables.load_tables.__wrapped__() == "built afresh"
