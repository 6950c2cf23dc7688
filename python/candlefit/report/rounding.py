"""Numbers, to as many digits as their errors justify. The files hold null for an undefined one."""

import math
from collections.abc import Mapping
from typing import NamedTuple

UNDEFINED = "n/a"


class Estimate(NamedTuple):
    median: str
    plus: str
    minus: str
    lower_95: str
    upper_95: str


def number(value: float | None, form: str = ".3g") -> str:
    return UNDEFINED if value is None else format(value, form)


def estimate(summary: Mapping[str, float | None]) -> Estimate:
    """The median and its intervals, to two digits of the smaller error."""
    lower, median, upper = summary["q16"], summary["median"], summary["q84"]
    if lower is None or median is None or upper is None:
        return Estimate(number(median), *[UNDEFINED] * 4)
    error = min(upper - median, median - lower)
    readable = 1e-7 < error < 1e6 and abs(median) < 1e9
    form = f"z.{max(0, 1 - math.floor(math.log10(error)))}f" if readable else ".4g"
    values = median, upper - median, median - lower, summary["q025"], summary["q975"]
    return Estimate(*(number(value, form) for value in values))
