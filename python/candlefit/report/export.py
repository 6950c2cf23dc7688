"""Figures on their way into files."""

import warnings
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from candlefit.figures.style import SETTINGS

PNG_DPI = 200


def save_figure(figure: Figure, png: Path, pdf: Path) -> None:
    with matplotlib.style.context(SETTINGS, after_reset=True), warnings.catch_warnings():
        # A letter that the font lacks shows as a box, which says as much as the warning.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        # Laid out once here, or each file would cost a layout and a second drawing.
        figure.set_dpi(PNG_DPI)
        if layout := figure.get_layout_engine():
            layout.execute(figure)
        figure.set_layout_engine(None)
        figure.savefig(png, format="png", dpi=PNG_DPI)
        figure.savefig(pdf, format="pdf", dpi=300, metadata={"CreationDate": None})
