"""Checks of the numbers that users pass in. Each raises ValueError, or passes."""

from numbers import Integral, Real
from typing import Any

import numpy as np


def whole_number(name: str, value: Any, least: int) -> None:
    """Refuse a setting that is not an integer of at least ``least``."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_whole or value < least:
        raise ValueError(
            f"{name} must be a whole number of at least {least}, not {value!r}."
        )


def proper_fraction(name: str, value: Any) -> None:
    """Refuse a setting that is not a number strictly between 0 and 1."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value!r}.")


def positions(values: Any, n_nodes: int) -> np.ndarray:
    """Node positions as kernels take them: contiguous, 32-bit and in range."""
    values = np.asarray(values)
    if values.size:
        are_whole = values.dtype.kind in "iu"
        if not are_whole or values.min() < 0 or values.max() >= n_nodes:
            found = f"values of type {values.dtype}"
            if are_whole:
                found = f"{values.min()} to {values.max()}"
            raise ValueError(
                f"Positions must be whole numbers from 0 to {n_nodes - 1}, not "
                f"{found}; net.positions(labels) finds them, and dl.score takes labels."
            )
    return np.ascontiguousarray(values, np.int32)


def position_pairs(pairs: Any, n_nodes: int) -> np.ndarray:
    """The same for pairs of positions, which must be shaped (m, 2)."""
    pairs = np.asarray(pairs)
    if pairs.shape[1:] != (2,) and pairs.shape != (0,):
        raise ValueError(
            f"pairs must be shaped (m, 2), such as [(0, 1)], not {pairs.shape}."
        )
    return positions(pairs, n_nodes).reshape(-1, 2)
