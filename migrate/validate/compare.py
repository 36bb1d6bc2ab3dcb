"""Whether two results are the same: exactly in shape, dtype and integers, and within rounding in floats."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from migrate.graph import Model
from migrate.kernels.arguments import dense

# Relative to each element, and again, ten times tighter, to the typical one. Attributes are float32 whatever the
# tensors are, which bounds float64.
TOLERANCES = {
    "float64": 1e-6,
    "complex128": 1e-6,
    "float32": 1e-4,
    "complex64": 1e-4,
    "float16": 1e-2,
    "bfloat16": 5e-2,
}
OTHER_LIBRARY = 10


class Difference(NamedTuple):
    mismatch: str | None
    largest_error: float = 0.0


def compare_outputs(
    model: Model, before: Sequence[Any], after: Sequence[Any], *, scalar_as_one: bool, is_other_library: bool = False
) -> Difference:
    """Real Paddle and CUDA sum in other orders than NumPy, and through a whole model that adds up."""
    if len(before) != len(after):
        return Difference(f"there were {len(before)} outputs and there are now {len(after)}")
    differences = []
    for (name, value), old, new in zip(model.outputs, before, after):
        slack = OTHER_LIBRARY if is_other_library else 1
        mismatch, largest = compare(old, new, value.dtype, scalar_as_one=scalar_as_one, slack=slack)
        differences.append(Difference(mismatch and f"in the output {name}, {mismatch}", largest))
    return worst(differences)


def compare(before: Any, after: Any, dtype: str = "", *, scalar_as_one: bool = False, slack: float = 1) -> Difference:
    """`dtype` is the declared one, which tells bfloat16 from the float32 that holds it."""
    if isinstance(before, list) or isinstance(after, list):
        if not isinstance(before, list) or not isinstance(after, list) or len(before) != len(after):
            return Difference("the tensor arrays differ in length")
        return worst(
            compare(old, new, dtype, scalar_as_one=scalar_as_one, slack=slack) for old, new in zip(before, after)
        )
    old, new = dense(before), dense(after)
    if scalar_as_one and old.ndim == 0:
        old = old.reshape(1)
    if (old.dtype, old.shape) != (new.dtype, new.shape):
        return Difference(f"it was {old.dtype}{list(old.shape)} and is now {new.dtype}{list(new.shape)}")
    same = old == new
    if same.all():
        return Difference(None)
    with np.errstate(all="ignore"):
        wide = np.result_type(old.dtype, np.float64)
        errors = np.abs(old.astype(wide) - new.astype(wide))
        errors = np.where(same | (np.isnan(old) & np.isnan(new)), 0, np.where(np.isnan(errors), np.inf, errors))
        wrong = (
            ~same
            if old.dtype.kind not in "fc"
            else errors > slack * _allowance(old.astype(wide), dtype, old.dtype.name)
        )
    if not wrong.any():
        return Difference(None, float(errors.max()))
    at = np.unravel_index(np.argmax(np.where(wrong, errors, -1)), old.shape)
    where = f"[{', '.join(map(str, at))}]"
    text = f"{wrong.sum()} of {old.size} elements differ, most at {where}: it was {old[at]!s} and is now {new[at]!s}"
    return Difference(text, float(errors[at]))


def worst(differences: Iterable[Difference]) -> Difference:
    return max(differences, key=lambda part: (bool(part.mismatch), part.largest_error), default=Difference(None))


def is_vacuous(result: Any) -> bool:
    """An empty or all-NaN result would equal anything, and so shows nothing."""
    if isinstance(result, list):
        return all(map(is_vacuous, result))
    array = dense(result)
    return array.size == 0 or (array.dtype.kind in "fc" and bool(np.isnan(array).all()))


def _allowance(old: Any, declared: str, stored: str) -> Any:
    sizes = np.where(np.isfinite(old), np.abs(old), 0)
    tolerance = TOLERANCES["bfloat16" if declared == "bfloat16" else stored]
    return tolerance * (sizes + 0.1 * max(float(np.median(sizes)), 1e-2) + 0.1 * min(float(sizes.max()), 1.0))
