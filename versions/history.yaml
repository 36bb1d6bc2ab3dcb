# What the releases with no installable wheel (2.0 to 2.5) had.
added: {}
removed: {}
op_versions: {"2.0": {}, "2.1": {}, "2.2": {}, "2.3": {}, "2.4": {}, "2.5": {}}
