import importlib
import sys
from types import ModuleType

import pytest
import torch
import torch.nn.functional as F
from comparing import assert_all_near

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ops(install, patch):
    # Its own __init__ imports OpenCV and much else.
    package = ModuleType("mmcv")
    package.__path__ = [str(install("mmcv") / "mmcv")]
    patch.setitem(sys.modules, "mmcv", package)
    return importlib.import_module("mmcv._ext")


def random_boxes(count):
    corners = torch.rand(count, 2) * 20
    return torch.cat([corners, corners + 5 + torch.rand(count, 2) * 10], 1)


def overlaps(a, b):
    sides = torch.minimum(a[:, None, 2:], b[:, 2:]) - torch.maximum(a[:, None, :2], b[:, :2])
    shared = sides.clamp(min=0).prod(2)
    area_a, area_b = ((each[:, 2:] - each[:, :2]).prod(1) for each in (a, b))
    return shared / (area_a[:, None] + area_b - shared)


def test_overlaps_of_plain_and_rotated_boxes(device, ops):
    a, b = random_boxes(9), random_boxes(7)
    plain, rotated = torch.zeros(9, 7), torch.zeros(9 * 7)
    ops.bbox_overlaps(a, b, plain, mode=0, aligned=False, offset=0)

    def turned(boxes):
        centres, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
        return F.pad(torch.cat([centres, sizes.flip(1)], 1), [0, 1], value=torch.pi / 2)

    ops.box_iou_rotated(turned(a), turned(b), rotated, mode_flag=0, aligned=False)
    assert_all_near([plain, rotated.view(9, 7)], [overlaps(a, b).double()] * 2, 1e-5)


def test_nms_keeps_what_a_greedy_search_keeps(device, ops):
    boxes, scores, kept = random_boxes(150), torch.rand(150), []
    too_near = overlaps(boxes, boxes) > 0.3
    for index in scores.argsort(descending=True).tolist():
        kept += [] if too_near[index, kept].any() else [index]
    assert ops.nms(boxes, scores, iou_threshold=0.3, offset=0).tolist() == kept


def test_roi_align_of_the_whole_image_is_average_pooling(device, ops):
    image, out, unused = torch.randn(1, 3, 8, 8), torch.zeros(1, 3, 4, 4), torch.zeros(0)
    whole = torch.tensor([[0.0, 0, 0, 8, 8]])
    ops.roi_align_forward(image, whole, out, unused, unused, 4, 4, 1.0, 2, 1, True)
    torch.testing.assert_close(out, F.avg_pool2d(image, 2))


def test_a_deformable_convolution_with_no_offsets_is_a_plain_one(device, ops):
    image, weight, bias = torch.randn(2, 3, 7, 7), torch.randn(5, 3, 3, 3), torch.randn(5)
    offset, mask, out = torch.zeros(2, 18, 7, 7), torch.ones(2, 9, 7, 7), torch.zeros(2, 5, 7, 7)
    tensors = image, weight, bias, torch.zeros(0), offset, mask, out, torch.zeros(0)
    ops.modulated_deform_conv_forward(*tensors, 3, 3, *[1] * 8, True)
    assert_all_near([out], [F.conv2d(*(x.double() for x in tensors[:3]), padding=1)], 1e-3)
