"""The figures draw what the run's files hold."""

import io
import json
import shutil

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path as Outline

from candlefit import figures
from candlefit.errors import InputError
from candlefit.figures.labels import parameter_label, plain
from candlefit.run import Run
from program import candlefit, fit


@pytest.fixture(scope="module")
def checked(run, tmp_path_factory):
    folder = shutil.copytree(run, tmp_path_factory.mktemp("checked") / "run")
    candlefit("check", folder, status=(0, 3))
    candlefit("check", folder, "--prior", status=(0, 3))
    return Run(folder)


@pytest.fixture(scope="module")
def galaxies(tmp_path_factory):
    """Three hosts, each with a relation of its own."""
    folder = tmp_path_factory.mktemp("galaxies")
    random = np.random.default_rng(1)
    moduli = {"007": 30.0, "near": 29.0, "$far": 31.0}
    stars = pd.DataFrame({"HOST": np.repeat(list(moduli), 30), "MAGERR": 0.1})
    stars["PERIOD"] = 10 ** random.uniform(0.7, 1.8, len(stars))
    absolute = -2.5 - 3.3 * np.log10(stars["PERIOD"]) + random.normal(0, 0.1, len(stars))
    stars["MAG"] = stars["HOST"].map(moduli) + absolute
    stars.to_csv(folder / "stars.csv", index=False)
    priors = "".join(f"'mu[{host}]' = {{ normal = [{mu}, 0.1] }}\n" for host, mu in moduli.items())
    (folder / "stars.toml").write_text(
        f"[cepheids]\ntable = 'stars.csv'\npooling = 'none'\n[priors]\npl_scatter = 0\n{priors}"
    )
    fit(folder / "stars.toml", folder / "run")
    return Run(folder / "run")


def points(axes):
    """The filled dots, in order of x."""
    lines = [line for line in axes.lines if line.get_linestyle() == "None"]
    dots = np.concatenate([line.get_xydata() for line in lines if line.get_fillstyle() == "full"])
    return dots[dots[:, 0].argsort()]


def saved(figure, kind="pdf"):
    file = io.BytesIO()
    figure.savefig(file, format=kind)
    return file.getvalue()


def test_hubble_diagram_has_every_supernova(checked):
    table = checked.table("supernovae_fitted").sort_values("zHD")
    above, below = figures.hubble_diagram(checked).axes
    np.testing.assert_array_equal(points(above), table[["zHD", "mu"]])
    assert set(table["hubble_residual"]) <= set(points(below)[:, 1])


def test_many_supernovae_make_a_small_file(run, tmp_path):
    many = Run(shutil.copytree(run, tmp_path / "many"))
    table = many.table("supernovae_fitted")[
        ["SURVEY", "zHD", "mu", "mu_model", "hubble_residual", "p_outlier"]
    ]
    table.sample(100_000, replace=True, random_state=1).to_csv(
        many.folder / "supernovae_fitted.csv", index=False
    )
    assert len(saved(figures.hubble_diagram(many))) < 300_000


def test_contours_hold_their_share_of_the_draws_and_mark_the_truth(checked):
    panel = figures.contours(checked, parameters=["Om", "MB"]).axes[1]
    draws = checked.to_pandas()[["Om", "MB"]].to_numpy()
    outlines = panel.collections[1].get_paths()
    shares = [Outline(outline.vertices).contains_points(draws).mean() for outline in outlines]
    assert shares == pytest.approx([0.95, 0.68], abs=0.04)
    upright, level = panel.lines
    assert upright.get_xdata()[0] == checked.truth["Om"]
    assert level.get_ydata()[0] == checked.truth["MB"]


def test_runs_are_overlaid_under_their_labels(checked, run):
    figure = figures.contours(checked, Run(run), parameters=["Om"], labels=["_one", "two"])
    assert [text.get_text() for text in figure.legends[0].texts] == ["_one", "two", "truth"]


def test_traces_are_the_chains(checked):
    trace = figures.traces(checked, ["beta"]).axes[0]
    chain = checked.to_pandas()["beta"][2]
    np.testing.assert_array_equal(
        trace.lines[2].get_ydata(), chain.iloc[trace.lines[2].get_xdata() - 1]
    )


def test_each_survey_has_its_selection_curve(checked):
    curves = checked.table("supernovae_selection")
    panels = figures.selection(checked).axes
    assert len(panels) == 3
    for axes in panels:
        curve = curves[curves["SURVEY"] == axes.get_title().split()[0]]
        np.testing.assert_array_equal(axes.lines[0].get_ydata(), curve["median"])


def test_populations_are_the_fitted_means(checked):
    for axes, column in zip(figures.populations(checked).axes, ["x1", "c"], strict=True):
        drawn = {y for line in axes.lines[1:] for y in line.get_ydata()}
        assert drawn == set(checked.table(f"supernovae_mean_{column}")["median"])


def test_the_largest_systematics_come_first(checked):
    shifts = checked.table("supernovae_systematics")["Om_shift"]
    bars = figures.systematics(checked, count=3).axes[0].patches
    assert [bar.get_width() for bar in bars] == sorted(shifts, key=abs, reverse=True)[:3]


def test_predictive_plots_have_the_data_and_ten_replicates(checked):
    assert [len(axes.patches) for axes in figures.posterior_predictive(checked).axes] == [11] * 3
    assert [len(axes.lines) for axes in figures.prior_predictive(checked).axes] == [11] * 3


def test_brighter_cepheids_are_higher(galaxies):
    (axes,) = figures.period_luminosity(galaxies).axes
    stars = galaxies.table("cepheids_fitted").sort_values("PERIOD")
    np.testing.assert_array_equal(points(axes), stars[["PERIOD", "absolute"]])
    panels = [axes, *figures.period_luminosity_by_host(galaxies).axes]
    assert [panel.yaxis_inverted() for panel in panels] == [True] * 4


def test_ridgeline_orders_galaxies_by_distance(galaxies):
    figure = figures.ridgeline(galaxies)
    assert [text.get_text() for text in figure.axes[0].get_yticklabels()] == [
        "near",
        "007",
        r"\$far",
    ]
    assert [len(axes.collections) for axes in figure.axes] == [3, 3, 3]


def test_ranks_that_leave_the_band_are_drawn_first(tmp_path):
    even = list(range(1, 100))
    records = {
        "Om": {"ranks_uniform": True, "cumulative_ranks": even},
        "cut[deep]": {"ranks_uniform": False, "cumulative_ranks": [100] * 99},
    }
    size = {"size": 5, "rounds": 101, "failed_rounds": [{}], "parameters": records}
    size["band"] = {"lower": even, "upper": even}
    (tmp_path / "calibration.json").write_text(json.dumps({"sizes": [size]}))
    biased, calibrated = figures.calibration_ecdfs(tmp_path).axes
    assert biased.get_title() == "cut[deep]"
    assert biased.lines[-1].get_ydata().max() == pytest.approx(0.99)
    assert calibrated.lines[-1].get_ydata() == pytest.approx(0)


@pytest.mark.parametrize("name", ["$x$", r"$\oops{$", "a\\$b$", "end\\", "50%_^{#"])
def test_names_are_not_read_as_mathematics(name):
    figure = matplotlib.figure.Figure()
    figure.text(0, 0, plain(name))
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert f">{name}</text>" in saved(figure, "svg").decode()
    figure.text(0, 0.5, parameter_label(f"mu[{name}]"))
    assert saved(figure).startswith(b"%PDF")


def test_the_users_settings_neither_matter_nor_change(checked):
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        before = dict(matplotlib.rcParams.copy())
        figure = figures.contours(checked, parameters=["Om"])
        assert dict(matplotlib.rcParams.copy()) == before
    label = figure.axes[0].xaxis.label
    assert (label.get_usetex(), label.get_fontsize()) == (False, 9)
    assert figure.canvas.manager is None
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_a_figure_that_cannot_be_drawn_says_why(checked, galaxies):
    for draw, message in [
        (lambda: figures.hubble_diagram(galaxies), "supernovae_fitted.csv"),
        (lambda: figures.period_luminosity(checked), "not a fit to Cepheids"),
        (lambda: figures.ridgeline(checked), "between galaxies"),
        (lambda: figures.prior_predictive(galaxies), "check --prior"),
        (lambda: figures.traces(checked, ["w"]), "named w"),
        (lambda: figures.contours(checked, galaxies), "none of the parameters"),
        (lambda: figures.calibration_pulls(checked.folder), "calibration.json"),
    ]:
        with pytest.raises(InputError, match=message):
            draw()
