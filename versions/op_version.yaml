# What changed in each op, and when. docs/rules.md describes the format.

- op: allreduce
  version:
    - checkpoint: It became all_reduce, which numbers the reductions in another order.
      since: "2.6"
      action:
        - remap_enum: reduce_type
          from: allreduce_type
          to: reduce_type
        - rename_op: all_reduce
        - rename_input: X
          to: x
        - rename_output: Out
          to: out
        - delete_attr: sync_mode
          default: false
        - add_attr: ring_id
          default: 0

- op: c_split
  version:
    - checkpoint: The executor now picks the stream.
      since: "3.0"
      action:
        - delete_attr: use_calc_stream
          default: false
