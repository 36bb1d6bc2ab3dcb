"""The functions that checkpoints and quirks name, and the stand-ins for missing ops, one file per family."""
