"""Continues a prompt."""

from rwkv7.generate import main

if __name__ == "__main__":
    main()
