- op: leaky_relu
  version:
    - checkpoint: The formula was max(x, alpha * x), which differs for alpha above 1.
      since: "2.0"
      action:
        - rewrite: leaky_relu_as_maximum
          back: leaky_relu_by_halves

- op: relu6
  version:
    - checkpoint: The upper bound is now always 6.
      since: "2.6"
      action:
        - rewrite: relu6_as_clip
        - delete_attr: threshold
          default: 6.0

- op: [reduce_max, reduce_mean, reduce_min, reduce_prod, reduce_sum]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: total_as_one_element
