import json

import pytest

from program import candlefit, read_json, write_analysis


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("outlier = true", ["line 3", "nearest is 'outliers'"]),
        ("outliers = 'yes'", ["line 3", "true or false"]),
        ("lensing = -1", ["line 3", "zero or more"]),
        ("lensing = 0,05", ["line 3", "column 12"]),
        ("redshift_nodes = [0.5, 0.1]", ["line 3", "increase"]),
        ("systematics = 'data:nothing.csv'", ["line 3", "nothing.csv", "CANDLEFIT_DATA"]),
        ("[cosmology]\nmodel = 'flat_wcmd'", ["line 4", "nearest is 'flat_wcdm'"]),
        ("[prior]", ["line 3", "nearest is 'priors'"]),
        ("[supernovae.selection]\ncurve = { Deep = 'none' }", ["line 4", "nearest is 'deep'"]),
        ("[supernovae.selection]\ncurve = 'none'\ndepths = 'd'", ["line 5", "cannot apply"]),
        ("[priors]\nom = 0.3", ["line 4", "nearest is 'Om'"]),
        ("[priors]\nw = -1", ["line 4", "no parameter 'w'"]),
        ("[priors]\n'cut[depe]' = 24", ["line 4", "nearest is 'cut[deep]'"]),
        ("[priors]\ndelta_inf = 0", ["line 4", "derived"]),
        ("[priors]\nsigma_c = -1", ["line 4", "range"]),
        ("[priors]\nOm = { gaussian = [0.3, 1] }", ["line 4", "gaussian"]),
        ("[priors]\nOm = { normal = [0.3, 0] }", ["line 4", "positive"]),
        ("[priors]\nOm = { uniform = [0.5, 0.1] }", ["line 4", "lower < upper"]),
        ("[priors]\nOm = { lkj = 2 }", ["line 4", "correlations"]),
        ("[priors]\nwidth = 0", ["width of zero"]),
    ],
)
def test_a_faulty_analysis_exits_2_and_writes_no_results(survey, tmp_path, line, parts):
    analysis = write_analysis(tmp_path, survey / "supernovae.csv", line)
    message = candlefit("fit", analysis, "-o", tmp_path / "run", status=2).stderr
    for part in parts:
        assert part in message
    assert list(tmp_path.glob("run/*")) == []


def test_a_faulty_table_is_placed_exactly(survey, tmp_path):
    lines = (survey / "supernovae.csv").read_text().splitlines()
    fields = lines[4].split(",")
    fields[lines[0].split(",").index("x1")] = "oops"
    (tmp_path / "bad.csv").write_text("\n".join([*lines[:4], ",".join(fields)]))
    message = candlefit("fit", tmp_path / "bad.csv", "-o", tmp_path / "run", status=2).stderr
    assert "bad.csv, line 5, column x1: 'oops' is not a number" in message


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["fti"],
        ["fit", "x.csv"],
        ["fit", "absent.csv", "-o", "run"],
        ["fit", ".", "-o", "run"],
        ["simulate", "-o", "run", "--seed", "-1"],
        ["simulate", "-o", "run", "--size", "0"],
    ],
)
def test_bad_usage_exits_2(tmp_path, arguments):
    assert candlefit(*arguments, status=2, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("change", "part"),
    [({"Om": None}, "no value for Om"), ({"Omm": 1}, "nearest is 'Om'"), ({"Om": 2}, "range")],
)
def test_a_faulty_point_exits_2(survey, tmp_path, change, part):
    point = {k: v for k, v in (read_json(survey / "truth.json") | change).items() if v is not None}
    path = tmp_path / "point.json"
    path.write_text(json.dumps(point))
    assert part in candlefit("loglike", survey / "analysis.toml", "--at", path, status=2).stderr
