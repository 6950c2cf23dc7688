"""Reads a gzipped pickle of numpy arrays and plain values, running nothing that it names.

Even numpy's own constructors trust a pickle with pointers, so they get stand-ins too. Arrays are
built by np.frombuffer, which refuses object types.
"""

import gzip
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from candlefit.errors import InputError


class _Ignored:
    def __setstate__(self, state: object) -> None:
        """Drops the state, which no table needs."""


class _Dtype:
    def __init__(self, code: str, *_: object) -> None:
        self.value = np.dtype(code)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.value = self.value.newbyteorder(state[1])


class _Array:
    def __init__(self, *_: object) -> None:
        self.value = np.empty(0)

    def __setstate__(self, state: tuple[int, tuple[int, ...], _Dtype, bool, bytes]) -> None:
        _, shape, dtype, by_columns, raw = state
        self.value = np.frombuffer(raw, dtype.value).reshape(
            shape, order="F" if by_columns else "C"
        )


def _scalar(dtype: _Dtype, raw: bytes) -> object:
    return np.frombuffer(raw, dtype.value).item()


_STAND_INS = {
    "numpy.dtype": _Dtype,
    "numpy.ndarray": _Array,
    "numpy.core.multiarray._reconstruct": _Array,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy._core.multiarray._reconstruct": _Array,
    "numpy._core.multiarray.scalar": _scalar,
    "scipy.interpolate.fitpack2.RectBivariateSpline": _Ignored,  # Union3's intergalactic dust
}


class _ArrayUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (qualified := f"{module}.{name}") not in _STAND_INS:
            raise pickle.UnpicklingError(f"it asks for {qualified}, and only arrays are allowed")
        return _STAND_INS[qualified]


def _with_arrays(value: object) -> object:
    if isinstance(value, _Array):
        return value.value
    if isinstance(value, dict):
        return {key: _with_arrays(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_with_arrays, value))
    return value


def load(path: Path) -> Any:
    try:
        with gzip.open(path) as stream:
            return _with_arrays(_ArrayUnpickler(stream).load())
    except Exception as error:  # a malformed pickle can raise nearly anything
        raise InputError(f"cannot read {path}: {error}") from error
