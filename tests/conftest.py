import pytest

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
