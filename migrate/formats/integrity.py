"""What both readers demand of a program's inputs and outputs."""

from migrate.errors import ReadError
from migrate.graph import PIR, Model

_FEEDS = ("feed", "pd_op.feed", "pd_op.data")
_FETCHES = ("fetch", "pd_op.fetch")


def check_interface(model: Model) -> None:
    for op in model.main.ops:
        if op.dialect != model.dialect:
            raise ReadError(f"it is damaged: {op.type!r} is no name for an op of its format")
        if op.type in _FEEDS or op.type in _FETCHES:
            values = op.results if op.type in _FEEDS else op.operands
            is_named = model.dialect != PIR or isinstance(op.attrs.get("name"), str)
            if len(values) != 1 or not is_named or not isinstance(op.attrs.get("col", 0), int):
                raise ReadError(f"it is damaged: a {op.type} op lacks its value, its name or its position")
