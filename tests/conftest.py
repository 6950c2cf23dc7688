import pytest

from cepheid_samples import write_ten_stars
from program import candlefit, fit


@pytest.fixture(scope="session")
def survey(tmp_path_factory):
    """A folder of simulated supernovae."""
    folder = tmp_path_factory.mktemp("survey")
    candlefit("simulate", "-o", folder, "--size", 300, "--seed", 3)
    return folder


@pytest.fixture(scope="session")
def run(survey, tmp_path_factory):
    """The folder of a fit to them."""
    folder = tmp_path_factory.mktemp("run")
    fit(survey / "analysis.toml", folder, "--latents")
    return folder


@pytest.fixture
def ten_stars(tmp_path):
    """Writes an analysis of the ten stars with these priors, and fits it. Returns the folder."""

    def fit_with(name, priors, *options):
        analysis = write_ten_stars(tmp_path).rename(tmp_path / f"{name}.toml")
        analysis.write_text(analysis.read_text() + priors)
        fit(analysis, tmp_path / name, *options)
        return tmp_path / name

    return fit_with
