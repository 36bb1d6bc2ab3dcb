"""The protobuf classes of a ProgramDesc, and the meaning of its numbers."""

from typing import Any

from google.protobuf import descriptor_pool, message_factory

from migrate.catalog import data

# A private pool, because the default one may already hold Paddle's own definitions.
_pool = descriptor_pool.DescriptorPool()
_pool.AddSerializedFile((data.folder("schemas") / "program.binpb").read_bytes())

Program: Any = message_factory.GetMessageClass(_pool.FindMessageTypeByName("migrate.Program"))
TensorDesc: Any = message_factory.GetMessageClass(_pool.FindMessageTypeByName("migrate.TensorDesc"))

ATTRIBUTE_KINDS = dict(
    enumerate(
        "i32 f32 str i32[] f32[] str[] bool bool[] block i64 block[] i64[] f64[] var var[] f64 scalar scalar[]".split()  # noqa: SIM905
    )
)
ATTRIBUTE_CODES = {kind: code for code, kind in ATTRIBUTE_KINDS.items()}
ATTRIBUTE_FIELDS = {kind: kind.replace("[]", "s") for kind in ATTRIBUTE_CODES}

VARIABLE_KINDS = {
    7: "tensor",
    8: "selected_rows",
    9: "feed",
    10: "fetch",
    11: "scopes",
    12: "rank_table",
    13: "array",
    14: "places",
    15: "reader",
    17: "raw",
}
VARIABLE_CODES = {kind: code for code, kind in VARIABLE_KINDS.items()}
