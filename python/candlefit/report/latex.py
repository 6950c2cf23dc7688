"""The table of results, for a paper."""

from candlefit.report.parameters import main_parameters, split_name, symbol
from candlefit.report.rounding import estimate
from candlefit.run import Run

ESCAPES = str.maketrans(
    {letter: "\\" + letter for letter in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "-": "-{}",  # two would join into a dash
    }
)
LISTED_BY_HOST = {"mu", "pl_intercept", "pl_slope"}


def results_table(run: Run) -> str:
    """A tabular that needs no package. It leaves out the surveys' nuisance parameters."""
    known, truth = run.parameters, run.truth
    shared = [name for name in known if split_name(name)[1] is None]
    by_host = sorted(name for name in known if split_name(name)[0] in LISTED_BY_HOST)
    heads = ["Parameter", r"Median and 68\%", r"95\% interval", *(["Truth"] if truth else [])]
    lines = [rf"\begin{{tabular}}{{l{'c' * (len(heads) - 1)}}}", r"\hline"]
    if not run.converged:
        lines.append(rf"\multicolumn{{{len(heads)}}}{{c}}{{\textbf{{FAILED FIT: do not use}}}} \\")
    lines += [" & ".join(heads) + r" \\", r"\hline"]
    for name in dict.fromkeys([*main_parameters(known), *shared, *by_host]):
        value = estimate(known[name])
        cells = [
            _label(name),
            f"${value.median}^{{+{value.plus}}}_{{-{value.minus}}}$",
            f"$[{value.lower_95}, {value.upper_95}]$",
        ]
        if truth:
            cells.append(f"${truth[name]:.5g}$" if name in truth else "")
        lines.append(" & ".join(cells) + r" \\[2pt]")
    return "\n".join([*lines, r"\hline", r"\end{tabular}", ""])


def _text(name: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in name).translate(ESCAPES)


def _label(name: str) -> str:
    base, element = split_name(name)
    label = f"${symbol(base)}$" if symbol(base) else _text(base)
    return label if element is None else f"{label} [{_text(element)}]"
