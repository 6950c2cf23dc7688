"""Tables on their way between pandas and the program's CSV files."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas

NAME_COLUMNS = ["CID", "SURVEY", "SYSTEMATIC", "ID", "HOST", "PHOTOMETRY", "object", "parameter"]


def read_table(path: Path) -> pandas.DataFrame:
    """A table that the program wrote. Names stay text, even "007" and "NA"."""
    import pandas

    table = pandas.read_csv(
        path, converters=dict.fromkeys(NAME_COLUMNS, str), float_precision="round_trip"
    )
    for column in table.columns.intersection(NAME_COLUMNS):
        # The writer puts an apostrophe before what a spreadsheet would run.
        table[column] = table[column].astype(str).str.replace(r"^'(?='*[=+\-@])", "", regex=True)
    return table
