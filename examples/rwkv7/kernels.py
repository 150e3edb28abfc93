"""Writes the manifest of a checkpoint's kernels."""

from rwkv7.kernels import main

if __name__ == "__main__":
    main()
