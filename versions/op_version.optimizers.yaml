- op: adadelta
  version:
    - checkpoint: The update is now multiplied by a learning rate, which used to be ignored.
      since: "2.5"
      action:
        - rewrite: adadelta_at_rate_one

- op: [adam, momentum]
  version:
    - checkpoint: Optimizers can keep a float32 copy of half-precision weights.
      id: master-weights
      since: "2.0"
      action:
        - {add_attr: multi_precision, default: false}
        - add_input: MasterParam
        - add_output: MasterParamOut

- op: lars_momentum
  version:
    - checkpoint: Optimizers can keep a float32 copy of half-precision weights.
      id: master-weights
      since: "2.2"
      action:
        - {add_attr: multi_precision, default: false}
        - add_input: MasterParam
        - add_output: MasterParamOut

- op: [lamb, sgd]
  version:
    - checkpoint: Optimizers can keep a float32 copy of half-precision weights.
      id: master-weights
      since: "2.3"
      action:
        - {add_attr: multi_precision, default: false}
        - add_input: MasterParam
        - add_output: MasterParamOut

- op: [adadelta, adagrad, adamax, rmsprop]
  version:
    - checkpoint: Optimizers can keep a float32 copy of half-precision weights.
      id: master-weights
      since: "2.5"
      action:
        - {add_attr: multi_precision, default: false}
        - add_input: MasterParam
        - add_output: MasterParamOut

- op: batch_norm
  version:
    - checkpoint: In training it now needs its scratch output, even on the CPU.
      id: batch-norm-reserve
      since: "2.6"
      evidence: An upper bound. The op itself shows whether it has one.
      action:
        - rewrite: batch_norm_with_reserve

- op: adam
  version:
    - checkpoint: Epsilon is now added to the second moment after its bias correction, not before.
      since: "2.0"
      action:
        - rewrite: adam_with_uncorrected_epsilon
    - checkpoint: Epsilon can be a tensor, an update can be skipped, and one pair of beta powers can serve all weights.
      since: "2.2"
      evidence: Its count in the op version map is 1 in 2.1.3 and 4 in 2.2.2.
      action:
        - add_input: EpsilonTensor
        - add_input: SkipUpdate
        - {add_attr: use_global_beta_pow, default: false}

- op: [adam, adamw]
  version:
    - checkpoint: The AMSGrad variant was added.
      id: amsgrad
      since: "3.0"
      action:
        - {add_attr: amsgrad, default: false}
        - add_input: Moment2Max
        - add_output: Moment2MaxOut

- op: lamb
  version:
    - checkpoint: The moments are now corrected for their bias, and the op updates the beta powers itself.
      since: "2.0"
      evidence: It is in the op version map of 2.0.1, and not in that of a 2.0 pre-release.
      action:
        - rewrite: lamb_without_correction
    - checkpoint: The trust ratio can be applied even with no weight decay, as it always used to be.
      since: "2.6"
      action:
        - {add_attr: always_adapt, default: true}

- op: momentum
  version:
    - checkpoint: Weight decay and gradient scaling moved into the op.
      since: "2.0"
      evidence: It is in the op version map of a 2.0 pre-release.
      action:
        - {add_attr: regularization_method, default: ""}
        - {add_attr: regularization_coeff, default: 0.0}
        - {add_attr: rescale_grad, default: 1.0}
