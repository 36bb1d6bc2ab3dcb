"""Ops whose row alone would lose something, one file per family, with both directions side by side."""
