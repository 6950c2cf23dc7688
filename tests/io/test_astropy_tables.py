"""ECSV and FITS tables as astropy writes them give the likelihood of the same table in CSV."""

import gzip
import json

import numpy as np
import pytest
from astropy.io import fits
from astropy.table import MaskedColumn, Table

from program import candlefit

ROWS = 3000  # several of the batches in which a FITS table is read
FORMATS = {
    "ecsv": ("t.ecsv", {}),
    "ecsv with commas": ("t.ecsv", {"delimiter": ","}),
    "ecsv with mask columns": ("t.ecsv", {"serialize_method": "data_mask"}),
    "fits": ("t.fits", {}),
    "fits with mask columns": ("t.fits", {"serialize_method": "data_mask"}),
}
POINT = {"Om": 0.3, "alpha": 0.14, "beta": 3.1, "MB": -19.3, "delta_0": 0.06, "delta_ratio": 1}
POINT |= {"sigma_MB": 0.1, "sigma_x1": 1, "sigma_c": 0.07, "outlier_fraction": 0.01}
POINT |= {"mean_x1[5]": 0, "mean_c[5]": 0, "cut[5]": 25, "width[5]": 0.5, "scatter_share_c": 0}


@pytest.fixture
def table():
    random = np.random.default_rng(1)
    redshift = np.linspace(0.1, 0.5, ROWS).round(5)
    table = Table({"CID": [f"SN {k}" for k in range(ROWS)], "zHD": redshift})
    table["IDSURVEY"] = np.full(ROWS, 5, np.int16)
    table["mB"] = (24.3 + 5 * np.log10(redshift) + random.normal(0, 0.1, ROWS)).round(4)
    table["mB"].unit = "mag"
    table["mB"].description = "Peak magnitude, as fitted with CID and zHD; " * 4
    table["x1"] = random.integers(-16, 16, ROWS).astype(np.float32) / 8
    table["c"] = random.normal(0, 0.07, ROWS).round(4)
    for name, value in {"mBERR": 0.04, "x1ERR": 0.3, "cERR": 0.03}.items():
        table[name] = value
    for name in ["COV_mB_x1", "COV_mB_c", "COV_x1_c"]:
        table[name] = 1e-4
    table["HOST_LOGMASS"] = MaskedColumn(np.full(ROWS, 11.0), mask=random.random(ROWS) < 0.3)
    table["VPECERR"] = MaskedColumn(
        np.full(ROWS, 150, np.int32), mask=random.random(ROWS) < 0.3, unit="km/s"
    )
    table["unused"] = np.nan
    return table


def loglike(path, status=0):
    point = path.parent / "point.json"
    point.write_text(json.dumps(POINT))
    done = candlefit("loglike", path, "--at", point, status=status)
    return done.stderr if status else json.loads(done.stdout)


def as_csv(table, folder):
    table.write(folder / "plain.csv")
    return loglike(folder / "plain.csv")


@pytest.mark.parametrize("form", FORMATS)
def test_masks_units_and_gzip(table, tmp_path, form):
    expected = as_csv(table, tmp_path)
    name, options = FORMATS[form]
    table["vector"] = np.ones((ROWS, 2))
    table.write(tmp_path / name, **options)
    assert loglike(tmp_path / name) == expected
    (tmp_path / "t.gz").write_bytes(gzip.compress((tmp_path / name).read_bytes(), 1))
    assert loglike(tmp_path / "t.gz") == expected


@pytest.mark.parametrize("form", FORMATS)
def test_a_masked_measurement_is_reported_with_its_place(table, tmp_path, form):
    name, options = FORMATS[form]
    table = table[:9]
    table["mB"] = MaskedColumn(table["mB"], mask=np.arange(9) == 6)
    path = tmp_path / name
    table.write(path, **options)
    place = "row 7" if name == "t.fits" else f"line {len(path.read_text().splitlines()) - 2}"
    assert f"{place}, column mB: a number is needed" in loglike(path, status=2)


def test_ascii_table_after_other_extensions(table, tmp_path):
    def column(name):
        values = table[name]
        if name == "VPECERR":
            return fits.Column(name, "I6", null="7", array=values.filled(7))
        if name == "HOST_LOGMASS":
            return fits.Column(name, "E15.7", array=values.filled(np.nan))
        form = {"U": "A10", "i": "I4", "f": "D25.17"}[values.dtype.kind]
        return fits.Column(name, form, array=np.array(values))

    ascii_table = fits.TableHDU.from_columns([column(name) for name in table.colnames])
    others = [fits.PrimaryHDU(), fits.ImageHDU(np.eye(2)), fits.BinTableHDU(table["CID", "c"])]
    fits.HDUList([*others, ascii_table]).writeto(tmp_path / "t.fits")
    assert loglike(tmp_path / "t.fits") == as_csv(table, tmp_path)


def test_long_identifiers_and_scaled_integers(table, tmp_path):
    table["CID"] = np.arange(ROWS, dtype=np.uint64) + 2**62
    expected = as_csv(table, tmp_path)
    table["x1"] = (table["x1"] * 8).astype(np.int16)
    table.write(tmp_path / "t.fits")
    fits.setval(tmp_path / "t.fits", f"TSCAL{table.colnames.index('x1') + 1}", value=0.125, ext=1)
    assert loglike(tmp_path / "t.fits") == expected


def test_a_path_is_only_a_path(table, tmp_path):
    table.write(tmp_path / "t.fits")
    expected = loglike(tmp_path / "t.fits")
    table[:5].write(tmp_path / "short.fits")
    for name in ["short.fits[1]", "short.fits+1", "short.fits(copy.fits)"]:
        (tmp_path / name).write_bytes((tmp_path / "t.fits").read_bytes())
        assert loglike(tmp_path / name) == expected


def test_fits_files_that_cannot_serve(table, tmp_path):
    def refusal(*extensions):
        fits.HDUList([fits.PrimaryHDU(), *extensions]).writeto(tmp_path / "t.fits", overwrite=True)
        return loglike(tmp_path / "t.fits", status=2)

    assert "without a table" in refusal(fits.ImageHDU(np.eye(2)))
    assert "extensions 1 and 2" in refusal(fits.BinTableHDU(table), fits.BinTableHDU(table))
    assert "extension 1: the header has no column zHD" in refusal(
        fits.BinTableHDU(table["CID", "mB"])
    )
    table.write(tmp_path / "whole.fits")
    whole = (tmp_path / "whole.fits").read_bytes()
    for content in [whole[:100], whole[:4000], whole[:-3000], gzip.compress(whole[:-3000], 1)]:
        (tmp_path / "cut.fits").write_bytes(content)
        assert "cut short" in loglike(tmp_path / "cut.fits", status=2)
    rows = b"NAXIS2  = %20d"
    (tmp_path / "huge.fits").write_bytes(whole.replace(rows % ROWS, rows % 10**9))
    assert "the limits are" in loglike(tmp_path / "huge.fits", status=2)
    table["c"] = np.ones((ROWS, 2))
    assert "column c: each row must hold one" in refusal(fits.BinTableHDU(table))


def test_a_fits_table_in_place_of_a_matrix_is_named(tmp_path):
    Table({"a": [1.0]}).write(tmp_path / "cov.fits")
    (tmp_path / "table.csv").write_text("zHD,MU\n0.1,38.3\n")
    keys = 'table = "table.csv"\ncovariance = "cov.fits"\ncovariance_kind = "total"'
    (tmp_path / "a.toml").write_text(f"[hubble_diagram]\n{keys}")
    assert "holds a table" in candlefit("fit", "a.toml", "-o", "run", cwd=tmp_path, status=2).stderr
