import os
import subprocess
import sys

from pseudo.syntax.grammar import build_lark

PROBE = """
import sys
from pseudo.source import Source
from pseudo.syntax.parser import parse
print(parse(Source("print 1")), "lark" in sys.modules)
"""


def probe(cache):
    environment = {**os.environ, "PSEUDO_CACHE": str(cache)}
    done = subprocess.run(
        [sys.executable, "-c", PROBE], env=environment, capture_output=True, text=True, check=True
    )
    tree, built = done.stdout.rsplit(maxsplit=1)
    assert tree == "Program((Print((Number(1),), None),))"
    return built == "True"


def test_the_grammar_has_no_conflicts():
    assert build_lark(strict=True).rules


def test_the_tables_are_built_once_and_again_if_damaged(tmp_path):
    cache = tmp_path / "cache"
    assert probe(cache)
    assert not probe(cache)
    (tables,) = cache.glob("grammar-*")
    tables.write_bytes(tables.read_bytes()[:100])
    assert probe(cache)


def test_no_cache_folder_is_needed(tmp_path):
    (tmp_path / "file").touch()
    assert probe(tmp_path / "file" / "cache")
