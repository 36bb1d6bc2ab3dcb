"""Facts about the releases: which exist, the signatures of their ops, and the names of those ops in each dialect."""
