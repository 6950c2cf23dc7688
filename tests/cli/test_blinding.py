import shutil

import numpy
import pytest

import candlefit as library
from program import ROOT, candlefit, fit, needs_shared, read_json, slowed_fit, write_analysis

PHRASE = "seven herons wade at dusk"


@pytest.fixture(autouse=True)
def phrase(monkeypatch):
    monkeypatch.setenv("CANDLEFIT_PHRASE", PHRASE)


@pytest.fixture(scope="module")
def pair(survey, tmp_path_factory):
    """One fit, plain and blinded. Om presses against its prior, and the blinded run is sealed."""
    folder = tmp_path_factory.mktemp("blinding")
    rest = "[cosmology]\nmodel = 'flat_wcdm'\n[priors]\nOm = { uniform = [0.27, 0.6] }\nbeta = 3.1"
    analysis = write_analysis(folder, survey / "supernovae.csv", rest=rest)
    fit(analysis, folder / "plain")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CANDLEFIT_PHRASE", PHRASE)
        slowed_fit(analysis, folder / "blinded", "--blind")
    return library.Run(folder / "plain"), library.Run(folder / "blinded")


def hidden_names(run):
    return [name for name, entry in run.parameters.items() if entry.get("blinded")]


def traces_of(plain, names, folder):
    """The files that hold a true mean or draw of these parameters, as text or as a double."""
    values = [plain.parameters[name][key] for name in names for key in ["mean", "median"]]
    values += list(plain.to_pandas()[names].iloc[::400].to_numpy().flat)
    needles = [repr(abs(float(value)))[:13].encode() for value in values]
    needles += [numpy.float64(value).tobytes() for value in values] + [PHRASE.encode()]
    files = {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return [name for name, content in files.items() if any(each in content for each in needles)]


def test_only_the_hidden_parameters_move_and_no_width_does(pair):
    plain, blinded = pair
    assert blinded.blinded
    assert not plain.blinded
    assert hidden_names(blinded) == ["Om", "w", "MB"]
    shifts = blinded.to_pandas() - plain.to_pandas()
    assert shifts.std().max() < 1e-12
    for name, entry in blinded.parameters.items():
        assert (shifts[name].mean() != 0) == (name in hidden_names(blinded))
        assert entry["sd"] == plain.parameters[name]["sd"]
        assert entry["q16"] == pytest.approx(plain.parameters[name]["q16"] + shifts[name].mean())
    assert blinded.summary["fixed"] == plain.summary["fixed"] == {"beta": 3.1}


def test_nothing_in_the_folder_tells(pair):
    plain, blinded = pair
    assert {"summary.json", "posterior.nc"} <= set(traces_of(plain, ["Om"], plain.folder))
    assert "no files were written" in candlefit("check", blinded.folder, status=(0, 3)).stdout
    page = blinded.report().read_text()
    assert traces_of(plain, hidden_names(blinded), blinded.folder) == []
    assert "Om presses" in str(plain.summary["warnings"])
    assert "BLINDED" in page
    assert "Om presses" not in page + str(blinded.summary)
    assert "Om " not in (blinded.folder / "getdist/chain.ranges").read_text()
    tables = {path.stem.removeprefix("supernovae_") for path in blinded.folder.glob("*.csv")}
    assert tables == {"residuals", "systematics", "budget"}
    assert not {"mB", "mu", "mu_model"} & set(blinded.table("supernovae_residuals"))
    data = blinded.to_arviz()
    assert "observed_data" not in data.groups()
    # Their difference is otherwise a known function of the true values.
    levels = numpy.loadtxt(blinded.folder / "getdist/chain_1.txt")[:, 1]
    assert numpy.array_equal(data.sample_stats["lp"][0], -levels)
    assert abs(levels.mean()) < 3
    # A checkpoint holds the true draws, so it must look like noise.
    (checkpoint,) = blinded.folder.glob(".candlefit-checkpoint-*")
    counts = numpy.bincount(numpy.fromfile(checkpoint, numpy.uint8))
    assert counts.max() < 1.2 * counts.min()


def test_a_slip_does_not_unblind(pair, tmp_path, monkeypatch):
    plain, blinded = (run.folder for run in pair)
    for arguments in [
        ["fit", plain / "analysis.toml", "-o", blinded],
        ["fit", blinded / "analysis.toml", "-o", tmp_path],
        ["compare", blinded, plain],
    ]:
        assert "blinded" in candlefit(*arguments, status=2).stderr
    latents = ["fit", plain / "analysis.toml", "-o", tmp_path, "--blind", "--latents"]
    assert "give away" in candlefit(*latents, status=2).stderr
    monkeypatch.setenv("CANDLEFIT_PHRASE", PHRASE + "!")
    for command in ["unblind", "check"]:
        assert "not the phrase" in candlefit(command, blinded, status=2).stderr
    assert read_json(blinded / "summary.json")["blinded"]


def test_unblinding_gives_the_plain_run_without_sampling_again(pair, tmp_path):
    plain, blinded = pair
    copy = shutil.copytree(blinded.folder, tmp_path / "copy")
    assert "warming up" not in candlefit("unblind", copy).stderr
    for name in ["getdist/chain_1.txt", "supernovae_fitted.csv", "analysis.toml"]:
        assert (copy / name).read_bytes() == (plain.folder / name).read_bytes()
    assert not library.Run(copy).blinded
    assert not list(copy.glob(".*sealed"))


def test_the_ladders_rungs_are_hidden_from_python(tmp_path, capsys):
    analysis = library.simulate({"cepheids": {}}, output=tmp_path / "data", size=120)
    blinded = library.fit(analysis, tmp_path / "blinded", phrase="another phrase")
    assert "known truth" in capsys.readouterr().err
    assert blinded.truth == {}
    assert {"H0", "pl_intercept", "mu[anchor]"} <= set(hidden_names(blinded))
    assert library.check(blinded, phrase="another phrase").passed
    with pytest.raises(library.InputError, match="not the phrase"):
        library.unblind(blinded)
    plain = library.unblind(blinded, tmp_path / "plain", phrase="another phrase")
    assert plain.parameters == library.fit(analysis).parameters
    assert "mu[far]" in set(plain.parameters) - set(blinded.parameters)
    blinded.report()
    assert traces_of(plain, [*hidden_names(blinded), "mu[far]"], blinded.folder) == []
    other = library.fit(analysis, blind=True)
    assert other.parameters["H0"]["mean"] != blinded.parameters["H0"]["mean"]


@needs_shared
def test_published_distances_leave_no_trace(tmp_path):
    fit(ROOT / "examples/dark_energy.toml", tmp_path / "plain")
    fit(ROOT / "examples/dark_energy.toml", tmp_path / "blinded", "--blind")
    plain, blinded = library.Run(tmp_path / "plain"), library.Run(tmp_path / "blinded")
    assert {"Om", "w", "wa", "H0", "h_rd", "mu_offset"} <= set(hidden_names(blinded))
    assert traces_of(plain, hidden_names(blinded), blinded.folder) == []
    assert list(blinded.table("bao_residuals")) == ["quantity", "z", "residual"]
