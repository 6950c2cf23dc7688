import numpy
import pandas
import pytest
from scipy.stats import norm

import candlefit as library
from program import DATA, candlefit, needs_shared, read_json

MOCKS = DATA / "pantheonplus_mocks"


def made_up_events(survey, colour_slope=0.0, size=20_000):
    random = numpy.random.default_rng(1)
    events = pandas.DataFrame(
        {
            "SURVEY": survey,
            "zHD": random.uniform(0.1, 0.5, size),
            "mB": random.uniform(20, 24, size),
            "x1": random.normal(0, 1, size),
            "c": random.normal(0, 0.1, size),
        }
    )
    chance = 0.9 * norm.cdf(22 - events["mB"] - colour_slope * events["c"], scale=0.5)
    return events.assign(FOUND=random.uniform(size=size) < chance)


def assert_near(curve, truth):
    errors = numpy.sqrt(numpy.diag(curve["covariance"]))
    assert numpy.all(abs(numpy.subtract(curve["mean"], truth)) < 3.5 * errors)


def test_python_fits_a_table_in_memory_and_plots_it(tmp_path):
    result = library.efficiency(made_up_events("deep"), tmp_path, noise=0.3, report=True)
    assert result.passed
    assert_near(result.summary["surveys"]["deep"], [22, 0.4])
    assert set(result.table("efficiency")["against"]) == {"y", "zHD", "x1", "c"}
    assert (tmp_path / "efficiency.pdf").is_file()


def test_a_bad_fit_gives_status_3_and_its_remedy_works(survey, tmp_path):
    made_up_events("deep", colour_slope=5).to_csv(tmp_path / "events.csv")
    arguments = ["efficiency", tmp_path / "events.csv", "-o", tmp_path / "out"]
    assert "try --colour" in candlefit(*arguments, status=3).stdout
    candlefit(*arguments, "--colour", "--table", survey / "analysis.toml")
    curve = read_json(tmp_path / "out/efficiency.json")["surveys"]["deep"]
    errors = pandas.read_csv(survey / "supernovae.csv").query("SURVEY == 'deep'")["mBERR"]
    assert curve["noise"][0][0] ** 0.5 == pytest.approx(errors.median(), rel=0.1)
    slopes = numpy.array([1, 0, 5])
    assert_near(curve, [22, (0.25 - slopes @ curve["noise"] @ slopes) ** 0.5, 5])


def test_a_tabulated_efficiency_matches_its_events(tmp_path):
    events = made_up_events("deep").drop(columns="SURVEY").round({"mB": 1})
    rows = events.groupby("mB")["FOUND"].agg(EFFICIENCY="mean", COUNT="size")
    direct = library.efficiency(events, noise=0, survey="a").summary["surveys"]["a"]
    tabulated = library.efficiency(rows, noise=0).summary["surveys"]["*"]
    assert tabulated["mean"] == pytest.approx(direct["mean"], abs=1e-3)
    numpy.testing.assert_allclose(tabulated["covariance"], direct["covariance"], rtol=0.02)
    with pytest.raises(library.InputError, match="not a fraction"):
        library.efficiency(rows * 100)


@needs_shared
def test_the_curve_follows_the_low_redshift_dumps(tmp_path):
    dumps = sorted(MOCKS.glob("LOWZ_*"))
    candlefit("efficiency", *dumps, "-o", tmp_path, "--noise", 0.05)
    curve = read_json(tmp_path / "efficiency.json")["surveys"]["*"]
    cut, width = curve["mean"]
    events = pandas.concat(pandas.read_csv(dump, sep=r"\s+", comment="#") for dump in dumps)
    for bright in range(13, 18):
        inside = events[events["S2mb"].between(bright, bright + 1)]
        chances = curve["peak"] * norm.cdf(cut - inside["S2mb"], scale=numpy.hypot(width, 0.05))
        found = (inside["SIM_SEARCHEFF_MASK"] == 3).sum()
        assert abs(found - chances.sum()) < 3 * (chances * (1 - chances)).sum() ** 0.5


@needs_shared
def test_a_dump_of_accepted_events_is_refused(tmp_path):
    done = candlefit("efficiency", MOCKS / "PS1_0001.DUMP", "-o", tmp_path, status=2)
    assert "accepted events only" in done.stderr
