"""Keeps files in the data folder, and never replaces what is there."""

import gzip
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from candlefit.data.catalogue import DataFile
from candlefit.data.checksum import verified
from candlefit.errors import InputError


def folder() -> Path:
    """Returns the folder that `data:` paths are relative to. It need not exist yet.

    It is $CANDLEFIT_DATA, or else `candlefit` in $XDG_CACHE_HOME or ~/.cache. An empty variable
    counts as unset.
    """
    # Must agree with data_folder() in src/io/input_file.cpp.
    cache = os.environ.get("XDG_CACHE_HOME") or Path(os.environ.get("HOME", ""), ".cache")
    return Path(os.environ.get("CANDLEFIT_DATA") or Path(cache, "candlefit"))


def holds(target: Path, file: DataFile) -> bool:
    """Whether the file is present and right. Anything else in its place is an error."""
    if not os.path.lexists(target):
        return False
    try:
        if not target.is_file():
            raise InputError(f"{target} is not a regular file")
        verified(file, target.read_bytes(), target)
    except InputError as fault:
        raise InputError(
            f"{fault}. It was left as it is: move it away to get the release's own"
        ) from fault
    return True


def put(target: Path, file: DataFile, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    # A rename shows the file whole or not at all, also to other jobs that share the folder.
    with TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        draft.write_bytes(gzip.compress(content, 6, mtime=0) if file.gzipped else content)
        if not holds(target, file):  # something may have arrived during the download
            draft.rename(target)
