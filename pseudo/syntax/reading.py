"""From a file's bytes to a Source."""

from pathlib import Path

from pseudo.diagnostics import PseudoError, fault
from pseudo.source import Source
from pseudo.syntax import limits


def read_source(path: Path, encoding: str = "utf-8", name: str | None = None) -> Source:
    name = name or str(path)
    try:
        if path.is_dir():
            raise fault(f"{name} is a folder, not a program", fix="name a .pseudo file inside it")
        # A pipe may never answer. One such as /dev/stdin is asked for by name, but a search finds these.
        if path.suffix.lower() == ".pseudo" and path.exists() and not path.is_file():
            raise fault(f"{name} is a pipe or a device, not a program", fix="save the program as a file")
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise fault(f"there is no file named {name}", fix="check the name and the folder") from None
    except (OSError, ValueError) as error:
        raise fault(f"{name} can't be read", detail=str(getattr(error, "strerror", error))) from None
    source = decode(data, name, encoding)
    source.path = path
    return source


def decode(data: bytes, name: str = "<program>", encoding: str = "utf-8") -> Source:
    if len(data) > limits.FILE_BYTES:
        raise too_large(name)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise fault(
            f"there is no encoding named {encoding}", fix="try utf-8, utf-16, gbk or latin-1"
        ) from None
    except ValueError as error:
        raise _wrong_encoding(data, name, encoding, getattr(error, "start", 0)) from None
    if "\0" in text:
        raise _wrong_encoding(data, name, encoding, data.index(0) if 0 in data else 0)
    return Source(text, name)


def too_large(name: str) -> PseudoError:
    return fault(
        f"{name} is too large",
        detail=f"The limit for one file is {limits.FILE_BYTES // 1_000_000} MB.",
        fix="split it into several files, and bring them in with `use`",
    )


def _wrong_encoding(data: bytes, name: str, encoding: str, offset: int) -> PseudoError:
    title = f"{name} is not {encoding.upper()} text"
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or 0 in data:
        detail = "It looks like UTF-16, which Windows calls Unicode, or it is not text at all."
        return fault(title, None, detail, "save it as UTF-8, or add --encoding utf-16")
    line = data.count(b"\n", 0, offset) + 1
    detail = f"Line {line} has bytes from another encoding, such as GBK or Latin-1."
    return fault(
        title, None, detail, "save it as UTF-8, or name its encoding: --encoding gbk, --encoding latin-1"
    )
