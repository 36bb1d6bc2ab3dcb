"""What changed between releases: the checkpoints, the targets and their quirks, and the rewrites that they name."""
