- op: tensor_array_to_tensor
  version:
    - checkpoint: An array can now hold 0-D items, which stack to a vector.
      id: arrays-of-scalars
      since: "2.5"
      evidence: It follows from 0-D tensors, which came in 2.5.
      action:
        - back: stack_scalars_by_joining
