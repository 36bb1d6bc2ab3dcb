- id: migrate-check
  name: Paddle models are up to date
  description: Fails if a saved Paddle model is unreadable, cannot be upgraded, or would change if it were.
  language: python
  entry: paddle-migrate upgrade --check
  args: [.]
  # A search tells programs from other json files, which a list of names cannot.
  pass_filenames: false
  files: (\.(pdmodel|pdiparams|json)|(^|/)__(model|params)__)$
