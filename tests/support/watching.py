"""Watching workers, on Linux."""

import time
from pathlib import Path


def wait_for(condition):
    for _ in range(6000):
        if result := condition():
            return result
        time.sleep(0.01)
    raise AssertionError("it never happened")


def has_ended(process_id):
    try:
        return ") Z" in Path(f"/proc/{process_id}/stat").read_text()
    except OSError:
        return True


def children_of(process_id):
    try:
        lists = Path(f"/proc/{process_id}/task").glob("*/children")
        return [int(word) for each in lists for word in each.read_text().split()]
    except OSError:
        return []
