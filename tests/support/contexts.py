"""CUDA contexts other than the primary one, current within a `with`."""

import contextlib

from cuda.bindings import driver

GREEN_PROCESSORS = 16


def checked(answer):
    status, *results = answer
    assert status == driver.CUresult.CUDA_SUCCESS
    return results[0] if results else None


def _make_green():
    kind = driver.CUdevResourceType.CU_DEV_RESOURCE_TYPE_SM
    whole = checked(driver.cuDeviceGetDevResource(0, kind))
    parts = checked(driver.cuDevSmResourceSplitByCount(1, whole, 0, GREEN_PROCESSORS))
    description = checked(driver.cuDevResourceGenerateDesc(parts[:1], 1))
    flags = driver.CUgreenCtxCreate_flags.CU_GREEN_CTX_DEFAULT_STREAM
    return checked(driver.cuGreenCtxCreate(description, 0, flags))


@contextlib.contextmanager
def green_stream():
    """Its handle. The context is not made current."""
    green = _make_green()
    flags = driver.CUstream_flags.CU_STREAM_NON_BLOCKING
    stream = checked(driver.cuGreenCtxStreamCreate(green, flags, 0))
    try:
        yield int(stream)
        checked(driver.cuStreamSynchronize(stream))
    finally:
        checked(driver.cuStreamDestroy(stream))
        checked(driver.cuGreenCtxDestroy(green))


@contextlib.contextmanager
def green_context():
    green = _make_green()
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
