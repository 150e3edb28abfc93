"""Continues a prompt with an RWKV-7 checkpoint. Needs a GPU, and the `rwkv` package."""

import argparse
import codecs
import sys
from importlib.resources import files
from pathlib import Path

import checkpoint
import torch
from model import Model
from rwkv.rwkv_tokenizer import TRIE_TOKENIZER

DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}
END_OF_TEXT = 0


def sample(logits: torch.Tensor, temperature: float, top_p: float) -> int:
    if temperature <= 0:
        return int(logits.argmax())
    chances, tokens = (logits / temperature).softmax(0).sort(descending=True)
    chances[chances.cumsum(0) - chances > top_p] = 0
    return int(tokens[chances.multinomial(1)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("prompt")
    parser.add_argument("--tokens", type=int, default=200)
    parser.add_argument("--dtype", choices=DTYPES, default="fp16")
    parser.add_argument("--temperature", type=float, default=1.0, help="0 takes the likeliest")
    parser.add_argument("--top-p", type=float, default=0.5)
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("This needs an NVIDIA GPU, and torch sees none.")
    try:
        model = Model(checkpoint.read(arguments.checkpoint), DTYPES[arguments.dtype])
    except (OSError, ValueError) as error:
        sys.exit(str(error))

    tokenizer = TRIE_TOKENIZER(files("rwkv") / "rwkv_vocab_v20230424.txt")
    # A token may end in the middle of a character.
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    logits = model.prefill(tokenizer.encode(arguments.prompt) or [END_OF_TEXT])
    print(arguments.prompt, end="")
    for _ in range(arguments.tokens):
        token = sample(logits, arguments.temperature, arguments.top_p)
        if token == END_OF_TEXT:
            break
        logits = model.decode(token)
        print(decoder.decode(tokenizer.idx2token.get(token, b"")), end="", flush=True)
    print()


if __name__ == "__main__":
    main()
