"""Checks of the numbers that users pass in."""

from numbers import Integral, Real


def whole_number(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < least:  # type: ignore[operator]
        raise ValueError(
            f"{name} must be a whole number of at least {least}, not {value!r}."
        )


def proper_fraction(name: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value!r}.")
