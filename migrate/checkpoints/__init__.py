"""The ladder of checkpoints between releases, and where on it a model stands."""
