"""The checks of numeric arguments, shared by every part so that all accept the same values.

Each takes the argument's name and value, and returns the value in its plain form.
`_exact_arguments` applies the same rules to formulas, where a symbol may stand for a number.
"""

import math
import numbers
import operator
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Seed = int | np.random.Generator | None

MAX_DIM = 10**6


class ArgumentError(ValueError, TypeError):
    """A bad argument. As in scikit-learn, a caller may catch it as either of its bases."""


def whole_number(name: str, value: Any, low: int, high: int | None = None) -> int:
    """Return `value` as an int in [low, high]. A whole float such as 1e6 is welcome."""
    number = _as_int(value)
    if number is None:
        raise ArgumentError(f"{name} must be a whole number, got {value!r}")
    if number < low:
        raise ArgumentError(f"{name} must be at least {low}, got {_short(number)}")
    if high is not None and number > high:
        raise ArgumentError(f"{name} must be at most {_short(high)}, got {_short(number)}")
    return number


def real_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` as a finite float in [low, high]; for a probability, pass 0 and 1."""
    if isinstance(value, bool) or not hasattr(value, "__float__") or np.ndim(value):
        raise ArgumentError(f"{name} must be a real number, not {type(value).__name__}")
    try:
        number = float(value)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"{name} must be a real number, got {value}") from error
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise ArgumentError(f"{name} must be finite, got {number}")
    if not low <= number <= high:
        raise ArgumentError(f"{name} must lie in [{low:g}, {high:g}], got {number:g}")
    return number


def checked_alpha(alpha: float) -> float:
    """Return `alpha` if an interval can be built that misses with that probability."""
    return real_number("alpha", alpha, 1e-100, 0.5)


def choice(name: str, value: Any, options: Collection[str]) -> str:
    """Return `value` if it is one of the words in `options`."""
    if not isinstance(value, str) or value not in options:
        raise ArgumentError(f"{name} must be one of {', '.join(map(repr, options))}, got {value!r}")
    return value


def generator(seed: Any) -> np.random.Generator:
    """Return the generator for a whole number, or for whatever else `default_rng` takes."""
    number = _as_int(seed)
    try:
        return np.random.default_rng(seed if number is None else number)
    except (TypeError, ValueError):
        raise ArgumentError(
            f"seed must be None, a whole number of at least 0 or a numpy.random.Generator, "
            f"got {seed!r}"
        ) from None


def finite_array(name: str, values: ArrayLike) -> Floats:
    """Return `values` as an array of finite floats, without a copy if it is one."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"found dtype {array.dtype}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ArgumentError(f"{name} must be an array of real numbers: {error}") from error
    if not np.isfinite(array).all():
        raise ArgumentError(f"{name} must be finite, but contains NaN or infinity")
    return array


def in_unit_cube(name: str, values: ArrayLike) -> Floats:
    """Return `values` as an array whose entries all lie in [0, 1]."""
    array = finite_array(name, values)
    if array.size and not (array.min() >= 0 and array.max() <= 1):
        outside = array[(array < 0) | (array > 1)].flat[0]
        raise ArgumentError(f"{name} must lie in the unit cube, but has the coordinate {outside}")
    return array


def points(name: str, values: ArrayLike, dim: int, *, unit_cube: bool = False) -> Floats:
    """Return `values` as finite floats of shape (n, dim), all in [0, 1] if `unit_cube`."""
    array = in_unit_cube(name, values) if unit_cube else finite_array(name, values)
    if array.ndim != 2 or array.shape[1] != dim:
        raise ArgumentError(f"{name} must have shape (n, {dim}), got {array.shape}")
    return array


def _as_int(value: Any) -> int | None:
    if isinstance(value, bool | np.bool_):
        return None
    with suppress(TypeError):
        return operator.index(value)
    if isinstance(value, numbers.Rational):
        return int(value.numerator) if value.denominator == 1 else None
    is_float = isinstance(value, numbers.Real) or getattr(value, "is_Float", False)  # SymPy's
    if is_float and float(value).is_integer():
        # Through the decimal form, so that 1e100 means 10**100 and not its nearest float.
        return int(Decimal(repr(float(value))))
    return None


def _short(number: int) -> str:
    return f"{number:,}" if abs(number) < 10**12 else f"{Decimal(number):.3g}"
