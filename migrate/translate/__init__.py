"""Between ProgramDesc and PIR: rows for regular ops, functions for irregular ones, and whole-program structure."""
