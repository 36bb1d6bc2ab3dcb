# The releases that a model can go to. `patch` is the last of each line, and the one that outputs are stamped with.
# `pir` is the version of the json format.
"1.8": {patch: 5}
"2.0": {patch: 2}
"2.1": {patch: 3}
"2.2": {patch: 2}
"2.3": {patch: 2}
"2.4": {patch: 2}
"2.5": {patch: 2}
"2.6": {patch: 2}
"3.0": {patch: 0, pir: 1}
"3.1": {patch: 1, pir: 2}
"3.2": {patch: 2, pir: 3}
"3.3": {patch: 1, pir: 4}
