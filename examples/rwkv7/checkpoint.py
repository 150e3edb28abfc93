"""Writes a random checkpoint."""

from rwkv7.checkpoint import main

if __name__ == "__main__":
    main()
