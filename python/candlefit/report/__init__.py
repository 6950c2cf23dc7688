"""The report of a fit or a calibration: a page, its figures, and a LaTeX table."""

from candlefit.report.page import notebook_summary
from candlefit.report.writer import write_report

__all__ = ["notebook_summary", "write_report"]
