"""CSV files and lines of text, as people save them."""

import math

import pytest

from pseudo import PseudoError
from pseudo.api.data_files import references, text_files

MARKS = [("Ada", 2.5), ("李", 1200)]


@pytest.fixture
def read(tmp_path):
    def read(text, part="", ending="csv", name="data"):
        (path := tmp_path / f"file.{ending}").write_bytes(text if isinstance(text, bytes) else text.encode())
        return references.load(f"{path}:{part}" if part else str(path), name, ()).value

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Ada,2.5\n李,1200\n",
        "name,mark\nAda,2.5\n李,1200",
        "\ufeffname,mark\r\nAda,2.5\r\n李,1200\r\n",
        "name\tmark\nAda\t2.5\n李\t1200\n".encode("utf-16"),
        "Marks of 2024\nname,mark\nAda,2.5\n李,1200\n",
        "Marks,\n,\nname,mark\nAda,2.5\n,\n\n李,1200\n,\n",
        "Marks, class 3\n\nname;mark\nAda;2,5\n李;1.200\n",
        "sep=;\nname;mark;\nAda;2,5;\n李;1 200;\n",
        '"name","mark"\n"Ada","2,5"\n"李","1200"\n',
        'name, mark\nAda, 2.5\n李, "1,200"\n',
    ],
)
def test_a_table_however_it_is_saved(read, text):
    assert read(text) == MARKS


@pytest.mark.parametrize(
    ("text", "part", "value"),
    [
        ("1,2\n3,∞\n", "", [[1, 2], [3, math.inf]]),
        ("3,1,2\n", "", [3, 1, 2]),
        ("My marks\nmark\n3\n1.234\n", "", [3, 1.234]),
        ("id,mark,passed\n007,,TRUE\n12,3,false\n", "id", ["007", "12"]),
        ("id,mark,passed\n007,,TRUE\n12,3,false\n", "Passed", [True, False]),
        ("from,to\nA,B\n", "2..", [["A", "B"]]),
        ("A,B\nB,C\n", ".", [["A", "B"], ["B", "C"]]),
        ("from,to\nA,B\n", "to", ["B"]),
    ],
)
def test_shapes_and_parts(read, text, part, value):
    assert read(text, part) == value


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("A,B\nB,C\n", "header-or-data"),
        ("name,mark\n", "header-or-data"),
        ("town,2020,2021\nYork,1,2\n", "header-or-data"),
        ("a;b\n1.234;2\n", "decimals-or-thousands"),
        ('a,b\n"1,234",2\n', "decimals-or-thousands"),
        ("a;b\n1,5;2\n2.5;2\n", "two-decimal-marks"),
        ("price\n1,5\n2,25\n", "one-column-or-two"),
        ("name,mark\nAda,absent\nLi,3\nWu,4\n", "not-a-number"),
        ("mark\nabsent\n3\n4\n", "not-a-number"),
        ("Ada,\nLi,3\nWu,4\n", "header-or-data"),
        ("a,b\n1,\n2,3\n", "empty-cell"),
        ("a,b\n1,2\n3\n4,5\n", "uneven-row"),
        ("a,b\nx,2\ny,3\nTotal,5\n", "row-of-totals"),
        ('a,b\n"1,2\n3,4\n', "bad-quotes"),
        ("\n,\n", "no-rows"),
        ("name,mark\nZoë,2\n".encode("cp1252"), "not-unicode"),
    ],
)
def test_what_is_unclear_is_named(read, text, code):
    with pytest.raises(PseudoError) as caught:
        read(text)
    assert caught.value.diagnostics[0].code == f"data.{code}"


@pytest.mark.parametrize(
    ("text", "value"),
    [("\ufeff3\r\n\r\n1,5\r\n", [3, 1.5]), ("a b\n\n 3\n", ["a b", "", " 3"]), ("", [])],
)
def test_lines(read, text, value):
    assert read(text, ending="txt") == value


def test_a_file_past_the_limit(read):
    with pytest.raises(PseudoError, match="20 MB"):
        read(b"1\n" * (text_files.MOST_TEXT_BYTES // 2 + 1))
