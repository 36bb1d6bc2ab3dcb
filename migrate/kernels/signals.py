"""Fourier transforms, and cutting a signal into frames."""

from typing import Any

import numpy as np

from migrate.kernels import Array, kernel

_OTHER_DIRECTION = {"forward": "backward", "backward": "forward", "ortho": "ortho"}


def _as_complex(spectrum: Array, like: Array) -> Array:
    return spectrum.astype(np.result_type(like.dtype, np.complex64), copy=False)


@kernel("fft_c2c", "pd_op.fft_c2c")
def complex_transform(xp: Any, x: Array, axes: list[int], normalization: str, forward: bool) -> Array:
    return _as_complex((xp.fft.fftn if forward else xp.fft.ifftn)(x, axes=axes, norm=normalization), x)


@kernel("fft_r2c", "pd_op.fft_r2c")
def real_transform(xp: Any, x: Array, axes: list[int], normalization: str, forward: bool, onesided: bool) -> Array:
    spectrum = complex_transform(xp, x, axes, normalization, forward)
    return spectrum.take(xp.arange(x.shape[axes[-1]] // 2 + 1), axes[-1]) if onesided else spectrum


@kernel("fft_c2r", "pd_op.fft_c2r")
def transform_to_real(
    xp: Any, x: Array, axes: list[int], normalization: str, forward: bool, last_dim_size: int
) -> Array:
    sizes = [*(x.shape[axis] for axis in axes[:-1]), last_dim_size or 2 * (x.shape[axes[-1]] - 1)]
    if forward:
        x, normalization = x.conj(), _OTHER_DIRECTION[normalization]
    return xp.fft.irfftn(x, sizes, axes, normalization).astype(x.real.dtype, copy=False)


@kernel("frame", "pd_op.frame")
def frame(xp: Any, x: Array, frame_length: int, hop_length: int, axis: int) -> Array:
    """Along the last axis the frames are columns, and along the first they are rows."""
    if x.shape[axis] < frame_length:
        raise ValueError("the signal is shorter than a frame")
    positions = xp.arange(0, x.shape[axis] - frame_length + 1, hop_length)[:, None] + xp.arange(frame_length)
    return x[positions] if axis == 0 else x[..., positions.T]


@kernel("overlap_add", "pd_op.overlap_add")
def overlap_add(xp: Any, x: Array, hop_length: int, axis: int) -> Array:
    frames = x if axis == 0 else x.T
    count, length = frames.shape[:2]
    signal = xp.zeros(((count - 1) * hop_length + length, *frames.shape[2:]), x.dtype)
    for position in range(length):
        signal[position::hop_length][:count] += frames[:, position]
    return signal if axis == 0 else signal.T


@kernel("stft", "pd_op.stft")
def stft(xp: Any, x: Array, window: Array, n_fft: int, hop_length: int, normalized: bool, onesided: bool) -> Array:
    frames = frame(xp, x, n_fft, hop_length, -1) * window[:, None]
    return real_transform(xp, frames, [1], "ortho" if normalized else "backward", True, onesided)
