"""What each op computes, over `xp` (NumPy or CuPy), one file per family.

Kernels are plain array maths. They share nothing with rewrites or mapping rows, whose mistakes they have to catch.
"""

from migrate.kernels.arguments import Array, DType, Ragged
from migrate.kernels.registry import NoKernel, kernel

__all__ = ["Array", "DType", "NoKernel", "Ragged", "kernel"]
