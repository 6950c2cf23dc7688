"""Obtains one file's verified content, from the network or from a folder."""

import io
from pathlib import Path

from candlefit.data.catalogue import DataFile
from candlefit.data.checksum import verified
from candlefit.errors import InputError

TIMEOUT_SECONDS = 30


def download(file: DataFile, url: str) -> bytes:
    import pooch  # type: ignore[import-untyped, unused-ignore]

    # Not pooch.retrieve: it checksums the bytes as served, and deletes the evidence of why they
    # are wrong. Files are a few megabytes, so memory holds them and nothing partial is written.
    received = io.BytesIO()
    try:
        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)(url, received, None)
    except OSError as error:
        raise InputError(
            f"cannot download {url}: {error}; with no network, use --from DIR"
        ) from error
    return verified(file, received.getvalue(), url)


def copy(file: DataFile, release: str, source: Path) -> bytes | None:
    """Returns None if the folder holds no such file and no origin does either."""
    places = [source / release / file.name, source / file.name]
    if file.upstream:
        path = Path(file.upstream.path)
        clone = source / Path(file.upstream.repository).name
        places += [clone / path, source / path, source / path.name]
    places = list(dict.fromkeys(places))

    # Names such as LICENSE recur, so a wrong file does not end the search.
    faults = []
    for place in filter(Path.is_file, places):
        try:
            return verified(file, place.read_bytes(), place)
        except InputError as fault:
            faults.append(fault)
    if faults:
        raise faults[0]
    if file.from_only:
        return None
    raise InputError(f"{source} lacks {file.name}; looked for {', '.join(map(str, places))}")
