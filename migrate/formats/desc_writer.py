"""A graph to ProgramDesc bytes. Ops and variables that were not copied are written as they were read."""

from typing import Any

from migrate.formats.messages import ATTRIBUTE_CODES, ATTRIBUTE_FIELDS, VARIABLE_CODES, Program
from migrate.graph import DTYPE_CODES, Block, Model, Op, Value


def write_desc(model: Model) -> bytes:
    program = Program()
    if model.stored is not None:
        program.CopyFrom(model.stored)
        del program.blocks[:]
    if model.version != program.version.number or model.op_versions != _op_versions(program):
        _stamp(program, model)
    _Writer(program, model).write()
    return program.SerializeToString()


def _op_versions(program: Any) -> dict[str, int]:
    return {entry.op: entry.version.number for entry in program.op_versions.entries}


def _stamp(program: Any, model: Model) -> None:
    program.version.number = model.version
    program.ClearField("compatible_ops")
    program.ClearField("op_versions")
    for op_type, version in sorted(model.op_versions.items()):
        program.op_versions.entries.add(op=op_type).version.number = version


class _Writer:
    def __init__(self, program: Any, model: Model) -> None:
        self.program = program
        self.widens_scalars = model.widens_scalars
        self.owners: dict[Block, Block] = {}
        self.blocks: list[Block] = []
        for root in (model.main, *model.detached):
            self.collect(root)
        # Blocks that were read keep their order; new ones follow.
        self.blocks[1:] = sorted(self.blocks[1:], key=lambda block: block.stored.index if block.stored else 1 << 31)
        self.indices = {block: index for index, block in enumerate(self.blocks)}
        self.renumbered = {block.stored.index: index for block, index in self.indices.items() if block.stored}

    def collect(self, block: Block) -> None:
        self.blocks.append(block)
        for op in block.ops:
            for inner in op.blocks:
                self.owners[inner] = block
                self.collect(inner)

    def write(self) -> None:
        declarations = self.declarations()
        for block, index in self.indices.items():
            message = self.program.blocks.add(index=index, parent=self.parent(block))
            if block.stored and block.stored.HasField("forward_block"):
                message.forward_block = self.renumbered.get(block.stored.forward_block, -1)
            for value in declarations[block]:
                self.variable(message.variables.add(), value)
            for op in block.ops:
                self.op(message.ops.add(), op)

    def parent(self, block: Block) -> int:
        if block is self.blocks[0]:
            return -1
        if block.stored and (block not in self.owners or block.stored.forward_block >= 0):
            return self.renumbered.get(block.stored.parent, 0)
        return self.indices[self.owners.get(block, self.blocks[0])]

    def declarations(self) -> dict[Block, list[Value]]:
        """A new variable is declared in the innermost block that contains all its uses."""
        declared = {block: list(block.variables) for block in self.blocks}
        known = {value for block in self.blocks for value in block.variables}
        homes: dict[Value, Block] = {}
        for block in self.blocks:
            enclosing = [block]
            while enclosing[-1] in self.owners:
                enclosing.append(self.owners[enclosing[-1]])
            for op in block.ops:
                for value in (*op.operands, *op.results):
                    if value not in known:
                        home = homes.get(value, block)
                        while home not in enclosing and home in self.owners:
                            home = self.owners[home]
                        homes[value] = home
        for value, home in homes.items():
            declared[home].append(value)
        return {block: [value for value in values if value.kind != "undeclared"] for block, values in declared.items()}

    def variable(self, message: Any, value: Value) -> None:
        if value.stored is not None and not isinstance(value.stored, dict):
            message.CopyFrom(value.stored)
        else:
            self.declare(message, value)
        if self.widens_scalars and value.kind == "tensor" and value.dims == ():
            message.type.dense.tensor.dims.append(1)

    @staticmethod
    def declare(message: Any, value: Value) -> None:
        message.name, message.persistable = value.name, value.persistable
        message.is_parameter, message.stop_gradient = value.is_parameter, value.stop_gradient
        message.type.kind = VARIABLE_CODES[value.kind]
        if value.kind in ("tensor", "array"):
            sequence = message.type.dense if value.kind == "tensor" else message.type.array
            sequence.tensor.dtype, sequence.lod_level = DTYPE_CODES[value.dtype], value.lod_level
            sequence.tensor.dims.extend((-1,) if value.dims is None else value.dims)

    def op(self, message: Any, op: Op) -> None:
        if op.stored is not None and not op.blocks:
            message.CopyFrom(op.stored)
            return
        message.type = op.type
        for slot, values in op.inputs.items():
            names = [value.name for value in values]
            kind = op.kinds.get(slot, "")
            if kind.startswith("var"):
                _attribute(message, slot, kind, names if kind == "var[]" else names[0])
            else:
                message.inputs.add(name=slot, variables=names)
        for slot, values in op.outputs.items():
            message.outputs.add(name=slot, variables=[value.name for value in values])
        for name, content in op.attrs.items():
            kind = op.kinds[name]
            if kind == "block":
                content = self.indices[op.blocks[content]]
            elif kind == "block[]":
                content = [self.indices[op.blocks[position]] for position in content]
            elif kind.startswith("str"):
                content = list(map(_bytes, content)) if kind == "str[]" else _bytes(content)
            elif kind.startswith("scalar"):
                content = list(map(_scalar, content)) if kind == "scalar[]" else _scalar(content)
            _attribute(message, name, kind, content)
        if op.stored is not None and op.stored.HasField("is_target"):
            message.is_target = op.stored.is_target


def _attribute(message: Any, name: str, kind: str, content: Any) -> None:
    message.attrs.add(name=name, kind=ATTRIBUTE_CODES[kind], **{ATTRIBUTE_FIELDS[kind]: content})


def _bytes(text: str | bytes) -> bytes:
    return text if isinstance(text, bytes) else text.encode(errors="surrogateescape")


def _scalar(number: Any) -> dict[str, Any]:
    if isinstance(number, bool):
        return {"kind": 1, "boolean": number}
    if isinstance(number, int):
        return {"kind": 2, "integer": number}
    if isinstance(number, complex):
        return {"kind": 4, "complex": {"real": number.real, "imaginary": number.imag}}
    return {"kind": 3, "real": number}
