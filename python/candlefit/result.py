"""What a check, a calibration, a comparison or a batch of fits found."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from candlefit.tables import read_table

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, repr=False)
class Result:
    """`summary` is the command's JSON file, and `text` is what the command prints."""

    folder: Path
    passed: bool
    summary: dict[str, Any]
    text: str
    _scratch: object = field(default=None, compare=False)  # keeps a temporary folder alive

    def table(self, name: str) -> pandas.DataFrame:
        """One of the folder's CSV files, such as `rounds` or `pointwise`."""
        return read_table(self.folder / f"{name}.csv")

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return self.text.strip("\n")

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
