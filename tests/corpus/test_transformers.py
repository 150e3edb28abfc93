import re
from importlib.metadata import distribution

import pytest
import torch
from comparing import assert_all_near
from recording import address_of, shape_of

from cubinet.cpp_extension import load


def load_folder(name, files):
    folder = distribution("transformers").locate_file(f"transformers/kernels/{name}")
    return load(name, [folder / each for each in files])


@pytest.fixture(scope="module")
def mra():
    return load_folder("mra", ["cuda_kernel.cu", "cuda_launch.cu", "torch_extension.cpp"])


@pytest.fixture(scope="module")
def yoso():
    return load_folder(
        "yoso", [f"fast_lsh_cumulation{end}" for end in ("_torch.cpp", ".cu", "_cuda.cu")]
    )


def test_each_launches_its_kernels(driver, mra, yoso):
    sparse, indices = torch.zeros(2, 8, 32, 32), torch.zeros(2, 8, dtype=torch.int32)
    sums = mra.reduce_sum(sparse, indices, 3, 4)
    launch = driver.launch()
    assert "reduce_sum_cuda_kernel" in launch["kernel"]
    assert shape_of(launch) == ([2, 2, 1], [32, 4, 1])
    assert launch["arguments"][:3] == list(map(address_of, (sparse, indices, sums)))

    mask, codes = (torch.zeros(sizes, dtype=torch.int32) for sizes in ((2, 64), (2, 64, 32)))
    yoso.lsh_cumulation(mask, codes, mask, codes, torch.zeros(2, 64, 64), 16, True, 1)
    launches = driver.take("launch")
    # Two steps for each 32 of the values' 64 columns.
    assert [re.search(r"step\d", each["kernel"])[0] for each in launches] == ["step1", "step2"] * 2
    assert [shape_of(each) for each in launches] == [([8, 2, 1], [32, 8, 1])] * 4


def test_mra(gpu, mra):
    rows, columns = 3, 4
    indices = torch.tensor([[0, 2, 3, 5, 6, 8, 9, 11]], dtype=torch.int32)
    row, column = indices[0].long() // columns, indices[0].long() % columns
    a, b = torch.randn(1, rows, 64, 32), torch.randn(1, columns, 64, 32)
    sparse, dense, values = (
        torch.randn(1, 8, 32, 32),
        torch.randn(1, rows, 32),
        torch.rand(1, 32, 8),
    )

    def by_row(blocks):
        return blocks.new_zeros(1, rows, *blocks.shape[2:]).index_add(1, row, blocks)

    maxima = torch.stack([values[..., row == each].amax(-1) for each in range(rows)], 1)
    pairs = [
        (mra.mm_to_sparse(a, b, indices), b[:, column].double().mT @ a[:, row].double()),
        (
            mra.sparse_dense_mm(sparse, indices, b, rows),
            by_row(b[:, column].double() @ sparse.double()),
        ),
        (mra.reduce_sum(sparse, indices, rows, columns), by_row(sparse.double().sum(2))),
        (mra.scatter(dense, indices, columns), dense[:, row, None].expand(1, 8, 32, 32)),
    ]
    assert_all_near(*zip(*pairs, strict=True), 1e-5)
    # Its maximum is taken in thousandths.
    assert_all_near(
        mra.index_max(values, indices, rows, columns), [maxima.flatten(1), maxima[:, row].mT], 2e-3
    )


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_yoso(gpu, yoso, version):
    query_codes, key_codes = torch.randint(16, (2, 2, 64, 32), dtype=torch.int32)
    query_weights, key_weights, values = torch.randn(3, 2, 64, 32)
    mask = torch.ones(2, 64, dtype=torch.int32)
    shared = (query_codes[:, :, None] == key_codes[:, None]).double().mean(-1)
    weights = query_weights.double() @ key_weights.double().mT
    actual = [
        yoso.lsh_cumulation(mask, query_codes, mask, key_codes, values, 16, True, 1),
        yoso.lsh_weighted_cumulation(
            mask,
            query_codes,
            query_weights,
            mask,
            key_codes,
            key_weights,
            values,
            16,
            True,
            version,
        ),
    ]
    assert_all_near(actual, [shared @ values.double(), shared * weights @ values.double()], 1e-5)

    codes, opposite = yoso.fast_hash(mask, values, mask, -values, 32, 4, True, 1)
    assert codes.unique().tolist() == list(range(16))
    assert (codes + opposite == 15).all()
