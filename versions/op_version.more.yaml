- op: gather
  version:
    - checkpoint: A negative axis reached outside the shape, and now counts from the end.
      since: "3.0"
      action:
        - back: axis_from_the_start

- op: [gather, index_select, index_add, scatter]
  version:
    - checkpoint: A negative index was an error, and now counts from the end.
      id: negative-indices
      since: "3.0"
      action:
        - back: rows_from_the_start

- op: [gather_nd, scatter_nd_add]
  version:
    - checkpoint: A negative index was an error, and now counts from the end.
      id: negative-indices
      since: "3.0"
      action:
        - back: coordinates_from_the_start

- op: group_norm
  version:
    - checkpoint: It no longer reads part of a tensor as an image, or makes groups of unequal size.
      since: "2.0"
      evidence: A lower bound, so that only what is known to be affected is refused.
      action:
        - rewrite: group_norm_of_irregular_input

- op: fill_any_like
  version:
    - checkpoint: An infinite value was out of range, and is now accepted.
      since: "2.6"
      evidence: An upper bound. 2.6.2 accepts it, and 1.8.5 does not.
      action:
        - back: fill_with_non_finite

- op: squeeze2
  version:
    - checkpoint: An axis that is longer than 1 was an error, and is now left alone.
      since: "2.6"
      evidence: An upper bound. 2.6.2 accepts it, and 1.8.5 does not.
      action:
        - back: squeeze_only_ones

- op: slice
  version:
    - checkpoint: It can now take no elements.
      since: "2.0"
      evidence: A lower bound, so that only what is known to fail is refused.
      action:
        - back: refuse_empty_slice
