"""The annotations of a kernel's parameters, which say in what form it wants each argument."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeAlias

from migrate.graph import DTYPE_NAMES

Array: TypeAlias = Annotated[Any, "array"]
DType: TypeAlias = Annotated[Any, "dtype"]
"""The name of an element type, or None where the attribute is unset."""


class Ragged(NamedTuple):
    """A tensor with LoD: for each level, the offsets at which its sequences start and end."""

    data: Array
    lod: tuple[tuple[int, ...], ...] = ()

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The rows of each innermost sequence."""
        return list(zip(self.lod[-1], self.lod[-1][1:]))


def dense(held: Any) -> Any:
    return held.data if isinstance(held, Ragged) else held


def storage_dtype(name: str) -> str:
    """NumPy has no bfloat16, so it is held as float32 and rounded after each op."""
    return "float32" if name == "bfloat16" else name


def _ragged(held: Any) -> Ragged:
    return held if isinstance(held, Ragged) else Ragged(held)


def _elements(held: list[Any]) -> list[Any]:
    return [item for tensor in held for item in dense(tensor).ravel().tolist()]


def _dtype(held: Any) -> str | None:
    name = DTYPE_NAMES.get(held) if isinstance(held, int) else held
    return name and storage_dtype(name)


def _as_list(held: Any) -> list[Any]:
    return held if isinstance(held, list) else [held]


class Form(NamedTuple):
    from_tensors: Callable[[list[Any]], Any] | None
    from_attribute: Callable[[Any], Any] | None


FORMS: dict[Any, Form] = {
    Array: Form(lambda held: dense(held[0]), None),
    list[Array]: Form(lambda held: list(map(dense, held)), None),
    Ragged: Form(lambda held: _ragged(held[0]), None),
    list[Ragged]: Form(lambda held: list(map(_ragged, held)), None),
    int: Form(lambda held: int(_elements(held)[0]), int),
    float: Form(lambda held: _elements(held)[0], lambda held: float(held) if isinstance(held, str) else held),
    list[int]: Form(lambda held: list(map(int, _elements(held))), _as_list),
    list[float]: Form(_elements, _as_list),
    DType: Form(None, _dtype),
}
FORMS |= {annotation | None: form for annotation, form in FORMS.items()}
ATTRIBUTE = Form(None, lambda held: held)
