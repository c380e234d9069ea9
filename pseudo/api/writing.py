"""Writes a user's file so that a failure leaves the old one whole."""

import os
from pathlib import Path


def write_file(path: Path, content: str | bytes) -> None:
    """Replaces the file in one step. A link is followed, and a device or a pipe is simply written to."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    target = path.resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # The user knows of no draft.
    finally:
        draft.unlink(missing_ok=True)
