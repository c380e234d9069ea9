"""Where the shipped data and the user's cache live."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds the data folders inside the package; a checkout holds them beside it.
_DATA = _PACKAGE if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent

GRAMMARS = _DATA / "grammars"
ALGORITHMS = _DATA / "algorithms"


def cache_folder() -> Path | None:
    """A folder that only this user can write to, or None where there is none to be had."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("PSEUDO_CACHE") or user_cache_path("pseudo"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    # What is cached gets unpickled, so a folder that others can write to is no use.
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        return None
    return folder if os.access(folder, os.W_OK) else None
