- op: assign_value
  version:
    - checkpoint: One list, `values`, took over from a list for each element type.
      since: "3.0"
      action:
        - rewrite: merge_typed_values
          back: split_values_by_type
