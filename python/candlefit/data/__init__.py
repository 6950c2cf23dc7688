"""Public data releases, fetched from pinned origins into the data folder."""

import os
import warnings
from pathlib import Path

from candlefit.data.catalogue import Release, find_release, releases
from candlefit.data.fetch import fetch
from candlefit.data.store import folder

__all__ = ["Release", "folder", "get", "releases"]


def get(name: str, source: str | os.PathLike[str] | None = None) -> Path:
    """Brings a release into the data folder, and returns the release's own folder.

    Files that are present and right are kept. A file that has no public address and is not in
    `source` is left out, with a warning.

    Args:
        name: A key of `releases()`, such as "union3".
        source: A folder to copy from, in place of the network. It is laid out like a data folder,
            or holds the files as their authors published them.

    Raises:
        InputError: The name is unknown, a file cannot be had or fails its checksum, or a different
            file is in the way.
    """
    outcome = fetch(find_release(name), None if source is None else Path(source))
    for file in outcome.left_out:
        warnings.warn(f"{name}: {file.from_only_notice}", stacklevel=2)
    return outcome.folder
