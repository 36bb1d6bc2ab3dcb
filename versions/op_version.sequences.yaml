- op: fusion_gru
  version:
    - checkpoint: It gained scales for weights that are quantised to int8.
      since: "2.0"
      evidence: Paddle pull request 29931, of December 2020, registers the checkpoint.
      action:
        - add_attr: Scale_weights
          default: [1.0]
