import importlib

import pytest
import torch

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ops(install):
    install("torch_cluster")
    return importlib.import_module("torch_cluster")


def pairs(edges):
    return set(map(tuple, edges.T.tolist()))


def test_neighbours_are_those_of_a_full_search(device, ops):
    points, queries = torch.rand(200, 3).double(), torch.rand(20, 3).double()
    distances = torch.cdist(queries, points)
    nearest = distances <= distances.kthvalue(4).values[:, None]
    assert pairs(ops.knn(points, queries, 4)) == pairs(nearest.nonzero().T)
    within = ops.radius(points, queries, 0.2, max_num_neighbors=200)
    assert pairs(within) == pairs((distances < 0.2).nonzero().T)


def test_each_sample_is_the_farthest_from_those_before_it(device, ops):
    points, expected = torch.rand(64, 3), [0]
    while len(expected) < 16:
        expected.append(torch.cdist(points, points[expected]).amin(1).argmax().item())
    assert ops.fps(points, ratio=0.25, random_start=False).tolist() == expected


def test_a_random_walk_follows_edges(device, ops):
    nodes = torch.arange(12)
    starts, ends = nodes.repeat(2), torch.cat([nodes + 1, nodes + 5]) % 12
    walks = ops.random_walk(starts, ends, nodes, 20)
    assert set((walks.diff() % 12).flatten().tolist()) == {1, 5}
