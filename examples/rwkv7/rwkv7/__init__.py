"""RWKV-7 inference, for one sequence or for a batch."""

from .batch import Batch
from .checkpoint import read
from .model import Model
from .sequence import Sampling, Sequence

__all__ = ["Batch", "Model", "Sampling", "Sequence", "read"]
