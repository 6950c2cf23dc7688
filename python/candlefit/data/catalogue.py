"""Reads catalogue.toml: which releases exist, and where their files come from."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from candlefit.errors import InputError

CATALOGUE = files("candlefit.data") / "catalogue.toml"
SERVER = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Upstream:
    """A file at one commit of a GitHub repository."""

    repository: str
    commit: str
    path: str

    @property
    def url(self) -> str:
        return f"{SERVER}/{self.repository}/{self.commit}/{quote(self.path)}"


@dataclass(frozen=True)
class DataFile:
    """One file of a release. The head of catalogue.toml explains the fields."""

    name: str
    sha256: str
    upstream: Upstream | None = None
    converted_from: str = ""
    from_only: str = ""
    drop_comment: str = ""
    gzipped: bool = False

    @property
    def from_only_notice(self) -> str:
        return f"{self.name} comes only through --from: {self.from_only}"


@dataclass(frozen=True)
class Release:
    """A public data set, with the papers to cite and the licence that its origin states."""

    name: str
    title: str
    cite: tuple[str, ...]
    licence: str
    files: tuple[DataFile, ...] = field(repr=False)


def releases() -> dict[str, Release]:
    """Returns every release that `get` knows, by name."""
    catalogue = tomllib.loads(CATALOGUE.read_text(encoding="utf-8"))
    return {
        name: Release(
            name,
            entry["title"],
            tuple(entry["cite"]),
            entry["licence"],
            tuple(_file(file, keys, catalogue["origins"]) for file, keys in entry["files"].items()),
        )
        for name, entry in catalogue["releases"].items()
    }


def find_release(name: str) -> Release:
    known = releases()
    if name not in known:
        raise InputError(f"no release is named '{name}'; choose from {', '.join(known)}")
    return known[name]


def _file(name: str, keys: dict[str, Any], origins: dict[str, dict[str, str]]) -> DataFile:
    if "origin" in keys:
        keys["upstream"] = Upstream(**origins[keys.pop("origin")], path=keys.pop("path"))
    return DataFile(name, **keys)
