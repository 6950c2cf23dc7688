"""Brings the missing files of one release into the data folder."""

from dataclasses import dataclass
from pathlib import Path

from candlefit.data import sources, store
from candlefit.data.catalogue import DataFile, Release
from candlefit.data.checksum import verified
from candlefit.errors import InputError


@dataclass(frozen=True)
class Outcome:
    folder: Path
    added: int
    kept: int
    left_out: list[DataFile]


def fetch(release: Release, source: Path | None) -> Outcome:
    try:
        if source is not None and not source.is_dir():
            raise InputError(f"cannot copy from {source}: it is not a folder")
        return _fetch(release, source, store.folder() / release.name)
    except OSError as error:
        raise InputError(
            f"cannot get {release.name}: {error}; CANDLEFIT_DATA sets the data folder"
        ) from error


def _fetch(release: Release, source: Path | None, folder: Path) -> Outcome:
    # Checking all first means that a refusal changes nothing.
    missing = [file for file in release.files if not store.holds(folder / file.name, file)]
    left_out = []
    for file in missing:
        if file.converted_from:
            continue
        if source is not None:
            content = sources.copy(file, release.name, source)
        else:
            content = sources.download(file, file.upstream.url) if file.upstream else None
        if content is None:
            left_out.append(file)
        else:
            store.put(folder / file.name, file, content)

    if converted := [file for file in missing if file.converted_from]:
        from candlefit.data import union3  # imports numpy

        tables = union3.convert(folder / converted[0].converted_from)
        for file in converted:
            content = verified(file, tables[file.name], f"the converted {file.name}")
            store.put(folder / file.name, file, content)
    return Outcome(
        folder, len(missing) - len(left_out), len(release.files) - len(missing), left_out
    )
