- id: leaky-relu-fusion-crashes
  op: [pd_op.leaky_relu, pd_op.leaky_relu_]
  targets: ["3.3"]
  why: The default predictor crashes when it merges leaky_relu, whose slope is now a double, into the op before it.
  rewrite: leaky_relu_unfused

- id: reshape-fusion-before-concat
  op: [pd_op.reshape]
  targets: ["3.3"]
  why: The default predictor merges a reshape into a transpose but keeps the old shape, and then rejects the concat.
  rewrite: reshape_unfused

- id: nms-pads-with-zeros
  op: [nms]
  targets: ["2.3"]
  why: The op does not say how many boxes it kept.
