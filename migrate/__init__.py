"""Moves saved PaddlePaddle models between releases, with the same outputs or not at all."""
