"""The report: its page, its files, and the summary for notebooks."""

import html
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from candlefit.errors import InputError
from candlefit.report import notebook_summary, write_report
from candlefit.report.rounding import estimate
from candlefit.run import Run
from program import ROOT, candlefit, fit, write_analysis

ODD_NAME = r"<b>$\x{&_%"


@pytest.fixture(scope="module")
def reported(survey, tmp_path_factory):
    """A checked fit with an oddly named survey and a dropped row, after its report."""
    folder = tmp_path_factory.mktemp("reported")
    table = pd.read_csv(survey / "supernovae.csv").replace({"SURVEY": {"deep": ODD_NAME}})
    table.loc[0, ["CID", "zHD", "zHEL"]] = ["<i>near</i>", 0.005, 0.005]
    table.to_csv(folder / "odd.csv", index=False)
    fit(write_analysis(folder, "odd.csv"), folder / "run")
    candlefit("check", folder / "run", status=(0, 3))
    assert write_report(folder / "run") == folder / "run/report.html"
    return Run(folder / "run")


def page_of(folder):
    return (folder / "report.html").read_text()


def test_the_page_has_the_verdict_then_what_was_done_then_the_figures(reported):
    page = page_of(reported.folder)
    median = estimate(reported.parameters["Om"]).median
    parts = ["The fit converged", median, "300 read, 299 used", "Priors", "<img", 'id="checks"']
    places = [page.index(part, page.index("<body>")) for part in parts]
    assert places == sorted(places)
    assert "FAILED FIT" not in page
    priors = html.unescape(page[page.index('id="priors"') : page.index("<h2>Figures")])
    assert [name for name in reported.analysis["priors"] if name not in priors] == []


def test_each_figure_is_in_the_page_and_in_two_files(reported):
    page = page_of(reported.folder)
    names = re.findall(r'<figure id="(\w+)"', page)
    assert set(names) == {
        *["hubble_diagram", "contours", "populations", "distributions", "selection", "traces"],
        "posterior_predictive",
    }
    for name in names:
        assert (reported.folder / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert b"/Type3" not in (reported.folder / f"figures/{name}.pdf").read_bytes()
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:"}


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_a_browser_shows_the_page_alone_with_names_as_text(reported, tmp_path):
    shutil.copy(reported.folder / "report.html", tmp_path)
    # The page allows no script of its own, so one around it does the looking.
    (tmp_path / "frame.html").write_text(
        """<iframe src="report.html" width="420" onload="
        const page = this.contentDocument, root = page.documentElement;
        document.body.textContent = [
          [...page.images].filter(image => image.naturalWidth > 1000).length + ' images',
          root.scrollWidth <= root.clientWidth ? 'fits the width' : 'overflows',
          page.body.textContent].join('; ')"></iframe>"""
    )
    options = ["--headless", "--no-sandbox", "--allow-file-access-from-files", "--dump-dom"]
    options += ["--disable-background-networking", f"--user-data-dir={tmp_path / 'profile'}"]
    command = ["chromium", *options, (tmp_path / "frame.html").as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
    shown = html.unescape(done.stdout)
    assert "7 images; fits the width" in shown
    assert f"cut[{ODD_NAME}]" in shown
    assert "<i>near</i>" in shown


def test_a_failed_fit_gets_a_report_that_says_so(survey, tmp_path):
    summary = fit(survey / "analysis.toml", tmp_path, "--draws", 10, "--chains", 1, status=3)
    write_report(tmp_path)
    for text in [page_of(tmp_path), notebook_summary(Run(tmp_path))]:
        assert "The fit FAILED" in text
        assert "The fit converged" not in text
        assert summary["failures"][0] in html.unescape(text)
    assert "FAILED FIT" in (tmp_path / "results.tex").read_text()


def test_latex_has_the_numbers_and_escapes_names(tmp_path):
    rows = "".join(f"{ODD_NAME},{period},{25 - period / 10},0.3\n" for period in range(5, 25))
    (tmp_path / "stars.csv").write_text("HOST,PERIOD,MAG,MAGERR\n" + rows)
    (tmp_path / "stars.toml").write_text(
        "[cepheids]\ntable = 'stars.csv'\n[priors]\npl_scatter = 0\n"
        f"'mu[{ODD_NAME}]' = {{ normal = [30, 0.1] }}\n"
    )
    slope = estimate(fit(tmp_path / "stars.toml", tmp_path / "run")["parameters"]["pl_slope"])
    write_report(tmp_path / "run")
    table = (tmp_path / "run/results.tex").read_text()
    assert rf"pl\_slope & ${slope.median}^{{+{slope.plus}}}_{{-{slope.minus}}}$" in table
    assert r"[\textless{}b\textgreater{}\$\textbackslash{}x\{\&\_\%]" in table


def test_a_report_replaces_only_a_report(ten_stars):
    folder = ten_stars("stars", "")
    (folder / "results.tex").write_text("mine")
    with pytest.raises(InputError, match=r"results\.tex"):
        write_report(folder)
    assert (folder / "results.tex").read_text() == "mine"

    (folder / "results.tex").unlink()
    alone = write_report(folder).read_text()
    other = ten_stars("other", "pl_slope = { normal = [-3, 0.1] }")
    assert write_report(folder, [other]).read_text() != alone
    ten_stars("stars", "")
    assert not (folder / "report.html").exists()


def test_a_calibration_gets_a_report(ten_stars, tmp_path):
    analysis = ten_stars("stars", "") / "analysis.toml"
    folder = tmp_path / "calibration"
    candlefit("calibrate", analysis, "-o", folder, "--prior", "--rounds", 20)
    page = write_report(folder).read_text()
    assert "The calibration passed" in page
    assert "20 of 20 rounds" in page
    assert re.findall(r'<figure id="(\w+)_\d+"', page) == ["calibration_ecdfs", "calibration_pulls"]
    with pytest.raises(InputError, match="no contours"):
        write_report(folder, [analysis.parent])


def test_another_folder_is_refused_and_left_empty(tmp_path):
    with pytest.raises(InputError, match="finished fit or calibration"):
        write_report(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_the_notebook_summary_needs_no_matplotlib(run):
    script = (
        "import sys; from candlefit.run import Run; print(Run(sys.argv[1])._repr_html_());"
        "sys.exit('matplotlib' in sys.modules)"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python")}
    shown = subprocess.check_output([sys.executable, "-c", script, run], env=environment, text=True)
    assert "The fit converged" in shown
    assert estimate(Run(run).parameters["Om"]).median in shown


@pytest.mark.parametrize(
    ("quantiles", "expected"),
    [
        ((0.2571, 0.2814, 0.3068), ("0.281", "0.025", "0.024")),
        ((-250.2, -0.2, 260.1), ("0", "260", "250")),
        ((2.0, 2.0, 2.0), ("2", "0", "0")),
        ((None, None, None), ("n/a", "n/a", "n/a")),
    ],
)
def test_numbers_are_rounded_by_their_errors(quantiles, expected):
    summary = dict(zip(["q16", "median", "q84"], quantiles, strict=True))
    assert estimate(summary | {"q025": None, "q975": None})[:3] == expected
