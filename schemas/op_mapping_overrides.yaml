# Corrections to the name tables in Paddle's wheels. regenerate.py folds them into op_mapping.json.

# PIR name: ProgramDesc name
names:
  cast: {dtype: out_dtype}
  increment: {value: step}
  one_hot_v2: {num_classes: depth}

# PIR operand: the ProgramDesc slots that can hold it as a tensor, strongest first
tensors:
  one_hot_v2: {num_classes: [depth_tensor]}

# Ops that look like a PIR op by name but are not its twin.
no_row: [deformable_conv_v1, feed, fetch, fetch_v2, lookup_table]
