- id: negative-repeat-axis
  op: [repeat_interleave]
  targets: ["2.3", "2.4", "2.5", "2.6", "3.0", "3.1", "3.2", "3.3"]
  why: With a negative axis the op writes outside its list of sizes, which crashes the process.
  rewrite: axis_from_the_start
