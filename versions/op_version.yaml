# What changed in each op, and when. docs/rules.md describes the format.

- op: allreduce
  version:
    - checkpoint: It became all_reduce, which numbers the reductions in another order.
      since: "2.6"
      action:
        - {remap_enum: reduce_type, from: allreduce_type, to: reduce_type}
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {delete_attr: sync_mode, default: false}
        - {add_attr: ring_id, default: 0}

- op: broadcast
  version:
    - checkpoint: It now runs on a ring, and its slots are in lower case.
      since: "2.5"
      action:
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {delete_attr: sync_mode, default: false}
        - {add_attr: ring_id, default: 0}

- op: c_allgather
  version:
    - checkpoint: It became all_gather.
      since: "3.1"
      action:
        - rename_op: all_gather
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {delete_attr: use_calc_stream, default: true}

- op: c_broadcast
  version:
    - checkpoint: It became broadcast.
      since: "3.0"
      action:
        - rename_op: broadcast
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {delete_attr: use_calc_stream, default: true}

- op: c_allreduce_sum
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.1"
      action:
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 0}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: c_reduce_sum
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 0}
        - {delete_attr: use_calc_stream, default: true}

- op: c_allreduce_max
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 1}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: c_reduce_max
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 1}
        - {delete_attr: use_calc_stream, default: true}

- op: c_allreduce_min
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 2}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: c_reduce_min
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 2}
        - {delete_attr: use_calc_stream, default: true}

- op: c_allreduce_prod
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: all_reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 3}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: c_reduce_prod
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.0"
      action:
        - rename_op: reduce
        - {rename_input: X, to: x}
        - {rename_output: Out, to: out}
        - {add_attr: reduce_type, default: 3}
        - {delete_attr: use_calc_stream, default: true}

- op: pd_op.c_allreduce_sum
  version:
    - checkpoint: The ops for each reduction were merged into all_reduce and reduce.
      id: one-reduce-type
      since: "3.1"
      action:
        - rename_op: pd_op.all_reduce
        - {add_attr: reduce_type, default: 0}
        - {delete_attr: use_calc_stream, default: true}
        - {delete_attr: use_model_parallel}

- op: c_split
  version:
    - checkpoint: The executor now picks the stream.
      since: "3.0"
      action:
        - delete_attr: use_calc_stream
          default: false

- op: [global_gather, global_scatter, mp_allreduce_sum, partial_allgather, partial_recv, partial_send]
  version:
    - checkpoint: The executor now picks the stream.
      id: executor-picks-stream
      since: "3.0"
      action:
        - delete_attr: use_calc_stream
          default: false
