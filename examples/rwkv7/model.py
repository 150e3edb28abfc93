"""For a program in this folder, which may import the model by this name."""

from rwkv7.model import *  # noqa: F403
