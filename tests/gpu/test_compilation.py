"""NVRTC compiles every kernel to machine code, which takes no device."""

import re
import sys
from pathlib import Path

import pytest
from migrate.cupy_kernels.launch import OPTIONS, CudaKernel

from migrate import cupy_kernels

cupy = pytest.importorskip("cupy", exc_type=ModuleNotFoundError)
nvrtc = cupy.cuda.nvrtc

SOURCES = sorted(Path(cupy_kernels.__file__).parent.glob("*.cu"))


def compiled(code, instances):
    program = nvrtc.createProgram(code, "kernels.cu", (), ())
    try:
        for instance in instances:
            nvrtc.addNameExpression(program, instance)
        try:
            nvrtc.compileProgram(program, (*OPTIONS, "-arch=sm_80"))
        except nvrtc.NVRTCError:
            raise SyntaxError(nvrtc.getProgramLog(program)) from None
        assert not nvrtc.getProgramLog(program).strip("\0"), "there are warnings"
        return nvrtc.getCUBIN(program), [nvrtc.getLoweredName(program, instance) for instance in instances]
    finally:
        nvrtc.destroyProgram(program)


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
def test_every_kernel_compiles_for_each_of_its_dtypes(source):
    module = sys.modules[f"{cupy_kernels.__name__}.{source.stem}"]
    kernels = [each for each in vars(module).values() if isinstance(each, CudaKernel)]
    assert {kernel.name for kernel in kernels} == set(re.findall(r"__global__ void (\w+)", source.read_text()))
    binary, symbols = compiled(kernels[0].code, [each.instance(dtype) for each in kernels for dtype in each.dtypes])
    assert all(f".text.{symbol}".encode() in binary for symbol in symbols)


def test_a_mistake_that_only_one_dtype_shows_is_found():
    code = "template <class T> __global__ void odd(T* x) { *x %= 2; }"
    compiled(code, ["odd<int>"])
    with pytest.raises(SyntaxError, match="integral"):
        compiled(code, ["odd<float>"])
