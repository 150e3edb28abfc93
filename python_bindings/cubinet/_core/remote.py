"""The Redis client behind `CUBINET_REMOTE`. It implements cache/remote.hpp."""

import functools
import hmac
import importlib
import os
import queue
import threading
import time
import uuid
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

PATIENCE_SECONDS = 5.0
LEASE_SECONDS = 10
_REST_SECONDS = 300  # after a failure
_KEPT_SECONDS = 30 * 86400
_SIGNATURE_SIZE = 32
_READING, _WRITING = "failed", "took no write"

_Result = TypeVar("_Result")


class RemoteError(Exception):
    """Becomes a warning. It never holds a password."""


def current() -> "Client":
    url, secret = (os.environ.get(name, "") for name in ("CUBINET_REMOTE", "CUBINET_REMOTE_KEY"))
    return _client(url, secret, os.getpid())


@functools.cache
def _client(url: str, secret: str, _process: int) -> "Client":
    return Client(url, secret)


def _shown(url: str) -> str:
    """With a stray `/`, `?` or `#` in the password, a parser takes part of that for the host."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "CUBINET_REMOTE"
    if not parts.netloc or "@" in parts.path + parts.query + parts.fragment:
        return "CUBINET_REMOTE"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


class Client:
    def __init__(self, url: str, secret: str) -> None:
        self._url = url
        self._secret = os.fsencode(secret)
        self._token = uuid.uuid4().hex.encode()
        # A server that is full, or lets this user only read, still serves what it has.
        self._rests_until = {_READING: 0.0, _WRITING: 0.0}
        self._lock = threading.Lock()
        self._has_warned = False
        self._saw_a_forgery = False
        self._redis: Any = None

    def fetch(self, slot: str) -> list[bytes]:
        values: list[bytes] = self._ask(
            _READING, lambda: self._redis.hvals(f"cubinet:1:{slot}"), []
        )
        entries = [
            value[_SIGNATURE_SIZE:]
            for value in values
            if hmac.compare_digest(
                value[:_SIGNATURE_SIZE], self._sign(slot, value[_SIGNATURE_SIZE:])
            )
        ]
        self._saw_a_forgery |= len(entries) < len(values)
        return entries

    def publish(self, slot: str, key: str, entry: bytes) -> None:
        name = f"cubinet:1:{slot}"

        def store() -> None:
            steps = self._redis.pipeline(transaction=False)
            steps.hset(name, key, self._sign(slot, entry) + entry).expire(
                name, _KEPT_SECONDS
            ).execute()

        self._ask(_WRITING, store, None)
        if self._saw_a_forgery:
            self._warn(
                "held an entry that does not verify, which was ignored",
                "Give every machine the same CUBINET_REMOTE_KEY",
            )

    def lease(self, slot: str) -> bool:
        name = f"cubinet:1:{slot}:lease"

        def take() -> bool:
            if self._redis.get(name) == self._token or self._redis.ttl(name) == -1:
                return bool(self._redis.set(name, self._token, ex=LEASE_SECONDS))
            return bool(self._redis.set(name, self._token, ex=LEASE_SECONDS, nx=True))

        return self._ask(_WRITING, take, True)

    def release(self, slot: str) -> None:
        name = f"cubinet:1:{slot}:lease"
        self._ask(
            _WRITING,
            lambda: self._redis.get(name) == self._token and self._redis.delete(name),
            False,
        )

    def _sign(self, slot: str, entry: bytes) -> bytes:
        return hmac.digest(self._secret, slot.encode() + entry, "sha256")

    def _connect(self) -> None:
        # redis-py's retries would only add to the wait.
        retry, backoff = (importlib.import_module(f"redis.{name}") for name in ("retry", "backoff"))
        self._redis = importlib.import_module("redis").Redis.from_url(
            self._url,
            socket_timeout=PATIENCE_SECONDS,
            socket_connect_timeout=PATIENCE_SECONDS,
            retry=retry.Retry(backoff.NoBackoff(), 0),
        )

    def _ask(self, kind: str, request: Callable[[], _Result], otherwise: _Result) -> _Result:
        if time.monotonic() < max(self._rests_until[_READING], self._rests_until[kind]):
            return otherwise
        try:
            if self._secret:
                if self._redis is None:
                    self._connect()
                return _within(PATIENCE_SECONDS, request)
            trouble = "is not used without a secret to sign entries", "Set CUBINET_REMOTE_KEY"
        except ImportError:
            trouble = "needs redis-py", 'Run: pip install "cubinet[redis]"'
        except Exception as error:  # only its type is shown, since its text may quote the URL
            trouble = f"{kind} ({type(error).__name__})", "Check the server and CUBINET_REMOTE"
        self._rests_until[kind] = time.monotonic() + _REST_SECONDS
        self._warn(*trouble)
        return otherwise

    def _warn(self, cause: str, remedy: str) -> None:
        with self._lock:
            had_warned, self._has_warned = self._has_warned, True
        if not had_warned:
            raise RemoteError(f"the shared cache at {_shown(self._url)} {cause}. {remedy}.")


def _within(seconds: float, request: Callable[[], _Result]) -> _Result:
    """A socket's timeout bounds neither a name lookup nor a server that answers drop by drop."""
    outcome: queue.SimpleQueue[tuple[Any, Exception | None]] = queue.SimpleQueue()

    def work() -> None:
        try:
            outcome.put((request(), None))
        except Exception as error:
            outcome.put((None, error))

    threading.Thread(target=work, daemon=True).start()
    try:
        result, error = outcome.get(timeout=seconds)
    except queue.Empty:
        raise TimeoutError from None
    if error is not None:
        raise error
    answer: _Result = result
    return answer
