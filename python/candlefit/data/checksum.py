"""Decides whether some bytes are the file that the catalogue means."""

import gzip
import hashlib
import zlib

from candlefit.data.catalogue import DataFile
from candlefit.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"


def verified(file: DataFile, raw: bytes, place: object) -> bytes:
    """Returns the checksummed content, given the file either as published or as stored."""
    content = raw
    if file.gzipped and raw.startswith(GZIP_MAGIC):
        try:
            content = gzip.decompress(raw)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{place} is a damaged gzip file: {error}") from error
    if file.drop_comment:
        prefix = file.drop_comment.encode()
        lines = content.splitlines(keepends=True)
        content = b"".join(line for line in lines if not line.startswith(prefix))
    found = hashlib.sha256(content).hexdigest()
    if found == file.sha256:
        return content

    start = content[:1024].lstrip().lower()
    if start.startswith(b"version https://git-lfs"):
        raise InputError(f"{place} is a Git LFS pointer, not the data; `git lfs pull` fetches it")
    if start.startswith(b"<") and b"html" in start:
        raise InputError(f"{place} is an HTML page, not the data; a proxy or login may be at fault")
    raise InputError(f"{place} fails its checksum: SHA-256 is {found}, not {file.sha256}")
