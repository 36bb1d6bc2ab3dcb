"""Follows a LoD from where it arises to the ops that read it.

A LoD travels with a tensor at run time, and each op decides whether to hand it on. Releases differ in that, and so do
the ops that replace an op. Declared LoD levels cannot say where one is needed: json has none, and many files omit them.
"""

from collections.abc import Iterator, Sequence

from migrate.catalog.mapping import rows
from migrate.catalog.names import match
from migrate.catalog.signatures import nearest_signature
from migrate.graph import Model, Op, Value


def _slots(text: str) -> dict[str, list[str]]:
    return {name: slots.split(",") for name, slots in (entry.split(":") for entry in text.split())}


_READERS = _slots(
    """attention_lstm:X box_clip:Input chunk_eval:Label crf_decoding:Emission ctc_align:Input
    distribute_fpn_proposals:FpnRois edit_distance:Hyps,Refs fused_embedding_fc_lstm:Ids fused_embedding_seq_pool:Ids
    fusion_gru:X fusion_lstm:X fusion_seqconv_eltadd_relu:X fusion_seqpool_concat:X fusion_seqpool_cvm_concat:X
    gru:Input linear_chain_crf:Emission,Label lod_rank_table:X lstm:Input lstmp:Input match_matrix_tensor:X,Y
    psroi_pool:ROIs pyramid_hash:X roi_align:ROIs roi_pool:ROIs sequence_concat:X sequence_conv:X sequence_enumerate:X
    sequence_erase:X sequence_expand:Y sequence_expand_as:Y sequence_pad:X sequence_pool:X sequence_reshape:X
    sequence_reverse:X sequence_scatter:Ids sequence_slice:X sequence_softmax:X sequence_topk_avg_pooling:X,ROW,COLUMN
    var_conv_2d:X,ROW,COLUMN"""
)
"""The inputs that must have a LoD, unless one of `_COUNTS` is given instead."""
_COUNTS = ("Length", "InputLength", "HypsLength", "SeqLength", "RoisNum", "RoisLod", "boxes_num")
_MAY_READ = _slots(
    """add_position_encoding:X beam_search:ids,scores,pre_ids collect_fpn_proposals:MultiLevelRois,MultiLevelScores
    fetch:X lod_reset:Y multiclass_nms:BBoxes row_conv:X sequence_expand:X split_lod_tensor:X write_to_array:X"""
)
"""Those whose LoD counts if they have one."""

_HANDS_ON = frozenset(
    """argsort assign batch_norm brelu cast clip concat cos cumsum cvm dropout elementwise_add elementwise_div
    elementwise_max elementwise_min elementwise_mul elementwise_pow elementwise_sub elu equal exp fc flatten2
    flatten_contiguous_range gelu hard_sigmoid hard_swish hash layer_norm leaky_relu less_than log log_softmax
    lookup_table lookup_table_v2 matmul mul one_hot one_hot_v2 pad pow prelu relu relu6 reshape reshape2 scale sigmoid
    sin slice softmax softplus softsign split split_with_num sqrt square squeeze2 stack stanh strided_slice sum swish
    tanh tile top_k top_k_v2 unsqueeze2""".split()  # noqa: SIM905
)
"""Their results have the LoD of their first input, in every release and both dialects."""
_ONCE_HANDED_ON = frozenset(
    """abs bilinear_tensor_product cos_sim cross_entropy cross_entropy2 data_norm expand fill_any_like fill_zeros_like
    flatten matmul_v2 norm reduce_max reduce_mean reduce_min reduce_prod reduce_sum soft_relu squeeze
    unsqueeze""".split()  # noqa: SIM905
)
"""They did in some release, but cannot be relied on."""
_ROW_WISE = _HANDS_ON | _ONCE_HANDED_ON
_OWN_NAMES = {"pd_op.matmul": "matmul", "pd_op.split_with_num": "split_with_num"}


def carrying_lod(model: Model) -> dict[Op, set[Value]]:
    """The ops that hand a LoD on to one that reads it, or to the caller. Each comes with those of its results."""
    ops = list(model.walk())
    if not (wanted := _read_with_lod(ops)):
        return {}
    return _handing_on(ops, wanted | {value for op in ops for value in _operands(op, _MAY_READ) if value.lod_level})


def declare_lod(model: Model) -> None:
    """Gives a level to each value that must have a LoD, so that validation feeds one and a ProgramDesc says so."""
    ops = list(model.walk())
    if wanted := _read_with_lod(ops):
        for value in wanted.union(map(carrier, _handing_on(ops, wanted))):
            value.lod_level = value.lod_level or 1


def _read_with_lod(ops: list[Op]) -> set[Value]:
    reading = {op_type for op_type in {op.type for op in ops} if _name(op_type) in _READERS}
    return {value for op in ops if op.type in reading and not _has_counts(op) for value in _operands(op, _READERS)}


def _handing_on(ops: list[Op], needed: set[Value]) -> dict[Op, set[Value]]:
    found, wanted = {}, set(needed)
    for op in reversed(ops):
        if _name(op.type) in _ROW_WISE and (results := wanted.intersection(op.results)):
            found[op] = results
            wanted.add(carrier(op))
    return found


def needs_lod(op: Op) -> bool:
    return _name(op.type) in _READERS and not _has_counts(op)


def carrier(op: Op) -> Value:
    """The input whose LoD the results get."""
    known = nearest_signature(op.type)
    return op.input("Ids" if op.has("Ids") else next(filter(op.has, known.inputs if known else op.inputs)))


def reached_by_lod(source: Value, ops: Sequence[Op]) -> set[Value]:
    """The values that surely have the LoD of `source` once these ops have run."""
    reached = {source}
    for op in ops:
        is_handed_on = _name(op.type) in _HANDS_ON and carrier(op) in reached
        is_put_back = _name(op.type) == "lod_reset" and not reached.isdisjoint(_operands(op, _MAY_READ))
        reached = reached.union(op.results) if is_handed_on or is_put_back else reached.difference(op.results)
    return reached


def _name(op_type: str) -> str:
    """As a ProgramDesc has it."""
    row = rows().get(op_type)
    return _OWN_NAMES.get(op_type) or (row.desc if row else op_type)


def _has_counts(op: Op) -> bool:
    return not op.type.startswith("sequence_") and any(op.has(match(slot, op.inputs) or "") for slot in _COUNTS)


def _operands(op: Op, table: dict[str, list[str]]) -> Iterator[Value]:
    row = rows().get(op.type)
    renamed = {old: new for new, old in row.inputs.items()} if row and op.type != row.desc else {}
    for slot in table.get(_name(op.type), ()):
        yield from op.inputs.get(renamed.get(slot, slot), ())
