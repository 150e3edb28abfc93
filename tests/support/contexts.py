"""CUDA contexts other than the primary one, current within a `with`."""

import contextlib

from cuda.bindings import driver

GREEN_PROCESSORS = 16


def checked(answer):
    status, *results = answer
    assert status == driver.CUresult.CUDA_SUCCESS
    return results[0] if results else None


@contextlib.contextmanager
def green_context():
    kind = driver.CUdevResourceType.CU_DEV_RESOURCE_TYPE_SM
    whole = checked(driver.cuDeviceGetDevResource(0, kind))
    parts = checked(driver.cuDevSmResourceSplitByCount(1, whole, 0, GREEN_PROCESSORS))
    description = checked(driver.cuDevResourceGenerateDesc(parts[:1], 1))
    flags = driver.CUgreenCtxCreate_flags.CU_GREEN_CTX_DEFAULT_STREAM
    green = checked(driver.cuGreenCtxCreate(description, 0, flags))
    checked(driver.cuCtxPushCurrent(checked(driver.cuCtxFromGreenCtx(green))))
    try:
        yield
        checked(driver.cuCtxSynchronize())
    finally:
        checked(driver.cuCtxPopCurrent())
        checked(driver.cuGreenCtxDestroy(green))


@contextlib.contextmanager
def own_context():
    context = checked(driver.cuCtxCreate(None, 0, 0))
    try:
        yield
        checked(driver.cuCtxSynchronize())
    finally:
        checked(driver.cuCtxDestroy(context))
