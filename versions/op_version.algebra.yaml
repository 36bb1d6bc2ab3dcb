- op: matmul
  version:
    - checkpoint: It now broadcasts batch axes, where it paired them in storage order, and never transposes a vector.
      since: "3.0"
      action:
        - rewrite: matmul_with_equal_batch_axes
        - rewrite: matmul_with_vectors_as_matrices

- op: [matmul, matmul_v2]
  version:
    - checkpoint: A result with no axes left had shape [1], and is now 0-D.
      id: scalar-results
      since: "2.5"
      action:
        - rewrite: scalar_as_one_element
