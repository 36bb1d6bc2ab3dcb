"""Models on disk. This is the only code that knows bytes."""

from migrate.formats.layout import ModelFiles, locate
from migrate.formats.program import as_paddle_saved_it, decode_program, encode_program, read_model

__all__ = ["ModelFiles", "as_paddle_saved_it", "decode_program", "encode_program", "locate", "read_model"]
