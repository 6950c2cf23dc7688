"""Union3's pickle becomes tables, and no pickle runs anything."""

import gzip
import os
import pickle

import numpy as np
import pytest

from candlefit.data import array_pickle, union3
from candlefit.errors import InputError
from program import DATA, needs_shared


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def dump(folder, value):
    path = folder / "inputs.pickle"
    path.write_bytes(gzip.compress(pickle.dumps(value, protocol=4)))
    return path


@needs_shared
def test_conversion_equals_the_reference_tables():
    tables = union3.convert(DATA / "union3/inputs.pickle")
    assert set(tables) == {"supernovae.csv", "systematics.csv.gz", "survey_depths.csv"}
    for name, text in tables.items():
        reference = (DATA / "union3" / name).read_bytes()
        if name.endswith(".gz"):
            reference = gzip.decompress(reference)
        assert text.split(b"\n") == reference.split(b"\n")


def test_arrays_and_plain_values_survive(tmp_path):
    matrix = np.arange(6.0).reshape(2, 3)
    value = (
        {"rows": matrix, "columns": np.asfortranarray(matrix), "swapped": matrix.astype(">i4")},
        [np.float64(0.5), np.array(2.0), np.empty((0, 3)), "name", ("pair", 1)],
    )
    np.testing.assert_equal(array_pickle.load(dump(tmp_path, value)), value)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda path: Call(os.mkdir, path),
        lambda path: Call(exec, f"open({path!r}, 'w')"),
        lambda path: Call(np.savetxt, path, [1]),
        lambda path: np.array([Call(os.mkdir, path)]),
    ],
    ids=["os", "builtins", "numpy", "inside an array"],
)
def test_pickle_cannot_run_anything(tmp_path, attempt):
    trace = tmp_path / "ran"
    with pytest.raises(InputError, match="only arrays are allowed"):
        union3.convert(dump(tmp_path, attempt(str(trace))))
    assert not trace.exists()


def test_array_of_objects_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        array_pickle.load(dump(tmp_path, np.array([None, "text"])))


def test_truncated_pickle_is_explained(tmp_path):
    path = dump(tmp_path, np.arange(100))
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match=r"cannot read .*inputs\.pickle"):
        array_pickle.load(path)
