"""A worker process for work that may take too long, use too much memory or crash.

The worker is a plain subprocess, because multiprocessing would run the caller's script a second time.
It bounds resources and nothing else: what the function may read or write is up to the function.
"""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, ParamSpec, TypeVar

import psutil

from ppl import limits
from ppl.diagnostics import LimitError
from ppl.i18n import _, current_language, language

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# The caller's import path replaces the worker's, which would begin with the current folder.
_START = "import sys; sys.path[:] = sys.argv[1:]; from ppl.sandbox import _work; _work()"
_WATCH_SECONDS = 0.01


class Sandbox:
    """Runs functions one at a time in a worker that starts on first use and is kept for the next call.

    >>> with Sandbox(seconds=10, memory=2**30) as sandbox:
    ...     sandbox.run(pow, 2, 10)
    1024
    """

    def __init__(self, seconds: float, memory: int) -> None:
        self.seconds, self.memory = seconds, memory
        self._worker: _Worker | None = None
        self._turn = threading.Lock()

    def run(
        self, function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Return what `function` returns, or raise what it raises, in the caller's language.

        It must be importable, and its arguments and result must pickle. Past a limit, a LimitError
        has the code `time-limit`, `memory-limit` or `crashed`, and the next call gets a new worker.
        """
        request = pickle.dumps((function, args, kwargs, current_language(), self.seconds))
        with self._turn:
            try:
                reply = self._exchange(request)
            except BaseException:  # Ctrl-C too: a late reply must not answer the next call
                self.close()
                raise
        error, result = pickle.loads(reply)
        if error:
            raise self._out_of_memory() if isinstance(error, MemoryError) else error
        return result  # type: ignore[no-any-return]

    def close(self) -> None:
        """End the worker, even in the middle of another thread's call."""
        if worker := self._worker:
            self._worker = None
            if not self._turn.locked():
                worker.dismiss()
            worker.stop()

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _exchange(self, request: bytes) -> bytes:
        worker = self._worker
        # What earlier calls left in memory must not count against this one.
        if not worker or not 0 < worker.memory() < self.memory / 2:
            self.close()
            worker = self._worker = _Worker()
        worker.send(request)
        deadline = time.monotonic() + self.seconds
        while True:
            with suppress(Empty):
                return worker.receive(_WATCH_SECONDS)
            if worker.memory() > self.memory:
                raise self._out_of_memory()
            if time.monotonic() > deadline:
                message = _("this was stopped because it took longer than {seconds} seconds")
                raise LimitError.of("time-limit", message.format(seconds=self.seconds))

    def _out_of_memory(self) -> LimitError:
        message = _("this was stopped because it needed more than {size} MB of memory")
        return LimitError.of("memory-limit", message.format(size=self.memory // limits.MIB))


class _Worker:
    def __init__(self) -> None:
        process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdin and process.stdout
        self.stop = weakref.finalize(self, _end, process)
        self._wait, self._requests = process.wait, process.stdin
        self._replies = _listen(process.stdout, lambda: None)
        # In a virtual environment on Windows, `process` is only a launcher for the real one.
        self._process = psutil.Process(int(self.receive(None)))

    def send(self, request: bytes) -> None:
        with suppress(OSError, ValueError):  # a worker that has ended shows in `receive`
            _send(self._requests, request)

    def receive(self, seconds: float | None) -> bytes:
        if reply := self._replies.get(timeout=seconds):
            return reply
        raise LimitError.of("crashed", _("the process that worked on this ended unexpectedly"))

    def dismiss(self) -> None:
        """An idle worker ends by itself when its pipe closes, and so can save a record of coverage."""
        with suppress(OSError, subprocess.TimeoutExpired):
            self._requests.close()
            self._wait(2)

    def memory(self) -> int:
        """Bytes in use, or 0 if the worker has ended."""
        try:
            return int(self._process.memory_info().rss)
        except psutil.Error:
            return 0


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _listen(pipe: IO[bytes], on_end: Callable[[], None]) -> SimpleQueue[bytes]:
    """The pipe's messages, then an empty one. Only a thread can wait on a pipe in Windows."""
    messages: SimpleQueue[bytes] = SimpleQueue()

    def forward() -> None:
        with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(pipe))
        on_end()
        messages.put(b"")

    threading.Thread(target=forward, daemon=True).start()
    return messages


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the caller decides what Ctrl-C means
    requests = _listen(os.fdopen(os.dup(0), "rb"), lambda: os._exit(0))  # the pipe ends with the caller
    replies = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in (0, 1):  # a library that prints must not write into the replies
        os.dup2(nowhere, standard_stream)
    _send(replies, b"%d" % os.getpid())
    while True:
        _send(replies, _call(requests.get()))


def _call(request: bytes) -> bytes:
    try:
        function, args, kwargs, code, seconds = pickle.loads(request)
        # If the caller dies while C code holds the interpreter, only this timer can end the worker.
        faulthandler.dump_traceback_later(2 * seconds + 1, exit=True)
        with language(code):
            return pickle.dumps((None, function(*args, **kwargs)))
    except Exception as error:
        try:
            reply = pickle.dumps((error, None))
            pickle.loads(reply)
        except Exception:  # some libraries' exceptions can't be rebuilt
            reply = pickle.dumps(
                (RuntimeError("".join(traceback.format_exception_only(error)).strip()), None)
            )
        return reply
    finally:
        faulthandler.cancel_dump_traceback_later()
