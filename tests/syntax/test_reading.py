import pytest

from pseudo.diagnostics import PseudoError
from pseudo.syntax import limits
from pseudo.syntax.source_files import decode, read_source


def test_a_byte_order_mark_and_any_line_end(tmp_path):
    path = tmp_path / "a.pseudo"
    path.write_bytes("a ← 1\r\nb ← 2\rc ← 3\n".encode("utf-8-sig"))
    source = read_source(path)
    assert (source.text, source.path) == ("a ← 1\nb ← 2\nc ← 3\n", path)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("x ← 1", "utf-16"), ("x = 1", "utf-16-le"), ("总和 = 1", "gbk"), ("é = 1", "latin-1")],
)
def test_another_encoding_is_named_and_can_be_given(text, encoding):
    with pytest.raises(PseudoError, match=f"--encoding {encoding.removesuffix('-le')}"):
        decode(text.encode(encoding), "a.pseudo")
    assert decode(text.encode(encoding), "a.pseudo", encoding).text == text


def test_what_can_not_be_read(tmp_path):
    (tmp_path / "big").write_bytes(b" " * (limits.FILE_BYTES + 1))
    for path, words in [
        (tmp_path, "folder"),
        (tmp_path / "none", "no file"),
        (tmp_path / "big", "too large"),
    ]:
        with pytest.raises(PseudoError, match=words):
            read_source(path)
    with pytest.raises(PseudoError, match="no encoding"):
        decode(b"x", "a", "klingon")
