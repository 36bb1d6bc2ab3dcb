"""ProgramDesc bytes to a graph."""

from typing import Any

from google.protobuf.message import DecodeError

from migrate.errors import ReadError
from migrate.formats import limits
from migrate.formats.integrity import check_interface
from migrate.formats.messages import ATTRIBUTE_FIELDS, ATTRIBUTE_KINDS, VARIABLE_KINDS, Program
from migrate.graph import DESC, DTYPE_NAMES, Block, Model, Op, Value

_DAMAGED = "it is damaged, cut short or not a Paddle program. Copy or download it again"
_ANCIENT = "it has the layout of early 2018, which Paddle 1.0 no longer read. It has to be exported again"


def read_desc(content: bytes) -> Model:
    try:
        program = Program.FromString(content)
    except DecodeError:
        raise ReadError(_DAMAGED) from None
    if not program.blocks or not program.IsInitialized():
        variables = program.blocks[0].variables if program.blocks else ()
        is_ancient = variables and all(var.name and not var.HasField("type") for var in variables)
        raise ReadError(_ANCIENT if is_ancient else _DAMAGED)
    limits.check_op_count(sum(len(block.ops) for block in program.blocks))
    reader = _Reader(program)
    main = reader.block(0)
    detached = [reader.block(index) for index in range(len(program.blocks)) if index not in reader.started]
    op_versions = {entry.op: entry.version.number for entry in program.op_versions.entries}
    model = Model(DESC, main, program.version.number, op_versions, detached=detached, stored=program)
    _check_names(model, reader)
    check_interface(model)
    return model


def _check_names(model: Model, reader: "_Reader") -> None:
    names = {*model.op_versions, *(name for scope in reader.scopes for name in scope)}
    for op in (op for block in (model.main, *model.detached) for op in block.walk()):
        names.update((op.type,), op.inputs, op.outputs, op.kinds)
    if not all(isinstance(name, str) for name in names):  # protobuf hands over bytes for what is not UTF-8
        raise ReadError(_DAMAGED)
    written = {value for op in model.walk() for value in op.results} if reader.has_undeclared else None
    for op in model.walk() if written is not None else ():
        for value in () if op.blocks else op.operands:
            if value.kind == "undeclared" and value not in (written or ()) and value.name != "@EMPTY@":
                raise ReadError(f"{op.type} reads {value.name}, which nothing declares or writes. Export it again")


class _Reader:
    def __init__(self, program: Any) -> None:
        self.messages = program.blocks
        self.scopes = [{var.name: _value(var) for var in block.variables} for block in program.blocks]
        self.started: set[int] = set()
        self.depth = 0
        self.has_undeclared = False

    def block(self, index: int) -> Block:
        if not 0 <= index < len(self.messages):
            raise ReadError(f"an op runs block {index}, but there are only {len(self.messages)} blocks")
        if index in self.started:
            raise ReadError(f"block {index} is run by two ops, or by itself")
        self.started.add(index)
        message = self.messages[index]
        limits.check_nesting(self.depth)
        self.depth += 1
        ops = [self.op(op, index) for op in message.ops]
        self.depth -= 1
        return Block(ops, variables=list(self.scopes[index].values()), stored=message)

    def op(self, message: Any, index: int) -> Op:
        op = Op(message.type, stored=message)
        for slot in message.inputs:
            op.inputs[slot.name] = [self.variable(name, index) for name in slot.variables]
        for slot in message.outputs:
            op.outputs[slot.name] = [self.variable(name, index) for name in slot.variables]
        for attribute in message.attrs:
            name, kind = attribute.name, ATTRIBUTE_KINDS.get(attribute.kind)
            if kind is None:
                raise ReadError(f"attribute {name} of {op.type} has type {attribute.kind}, which no known release has")
            op.kinds[name] = kind
            content = getattr(attribute, ATTRIBUTE_FIELDS[kind])
            if kind in _PLAIN or name == "op_callstack":  # most of a file's bytes, and no rule reads it
                op.attrs[name] = content
            elif kind == "str":
                op.attrs[name] = content.decode(errors="surrogateescape")
            elif kind in _PLAIN_LISTS:
                op.attrs[name] = content[:]
            else:
                self.special_attribute(op, name, kind, content, index)
        return op

    def special_attribute(self, op: Op, name: str, kind: str, content: Any, index: int) -> None:
        is_list = kind.endswith("[]")
        items = list(content) if is_list else [content]
        if kind.startswith("var"):
            op.inputs[name] = [self.variable(item, index) for item in items]
            return
        if kind.startswith("block"):
            values: list[Any] = list(range(len(op.blocks), len(op.blocks) + len(items)))
            op.blocks += map(self.block, items)
        elif kind == "str[]":
            values = [item.decode(errors="surrogateescape") for item in items]
        else:
            values = list(map(_scalar, items))
        op.attrs[name] = values if is_list else values[0]

    def variable(self, name: str, index: int) -> Value:
        """The nearest declaration. A backward block also sees its forward block."""
        if found := self.scopes[index].get(name):
            return found
        pending = [index]
        for current in pending:
            limits.check_nesting(len(pending) // 2)
            if found := self.scopes[current].get(name):
                return found
            outer = self.messages[current].parent, self.messages[current].forward_block
            pending += [other for other in outer if 0 <= other < len(self.scopes) and other not in pending]
        self.has_undeclared = True  # pruning leaves such names on control-flow ops
        return self.scopes[0].setdefault(name, Value(name, kind="undeclared"))


_PLAIN = frozenset({"i32", "i64", "f32", "f64", "bool"})
_PLAIN_LISTS = frozenset(f"{kind}[]" for kind in _PLAIN)


def _value(message: Any) -> Value:
    declared = message.type
    kind = VARIABLE_KINDS.get(declared.kind, "other")
    value = Value(message.name, kind=kind, persistable=message.persistable, stored=message)
    value.stop_gradient = message.stop_gradient
    value.is_parameter = message.is_parameter if message.HasField("is_parameter") else message.persistable
    if kind in ("tensor", "array"):
        sequence = declared.dense if kind == "tensor" else declared.array
        tensor, value.lod_level = sequence.tensor, sequence.lod_level
    elif kind == "selected_rows":
        tensor = declared.selected_rows
    else:
        return value
    if tensor.HasField("dtype"):
        value.dtype, value.dims = DTYPE_NAMES.get(tensor.dtype, f"type {tensor.dtype}"), tuple(tensor.dims)
    return value


def _scalar(message: Any) -> Any:
    if message.kind == 4:
        return complex(message.complex.real, message.complex.imaginary)
    return {1: message.boolean, 2: message.integer}.get(message.kind, message.real)
