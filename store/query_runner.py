"""Runs outside queries in a worker process, and kills it at the limit of time or memory."""

import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass

import psutil

from ..errors import CompetraceError, QueryError, QueryLimitError
from .query_worker import Reply, Request

WORKER = "from competrace.store.query_worker import serve; serve()"
WATCH_SECONDS = 0.02


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 1024


class QueryRunner:
    """One query at a time. The worker is kept between queries and replaced after a kill."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._worker: subprocess.Popen[bytes] | None = None
        self._listener = ThreadPoolExecutor(1)

    def run(self, request: Request) -> Reply:
        if self._worker is None or self._worker.poll() is not None:
            command = [sys.executable, "-P", "-c", WORKER]
            self._worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        worker = self._worker
        pending = self._listener.submit(_exchange, worker, request)
        deadline = time.monotonic() + self._limits.seconds
        try:
            while not wait([pending], WATCH_SECONDS).done:
                self._enforce(worker.pid, deadline)
            reply = pending.result()
        except BaseException as error:
            self.close()
            if isinstance(error, EOFError | OSError | pickle.UnpicklingError | psutil.Error):
                raise QueryError("The query could not be run: it may be nested too deeply.") from error
            raise
        if isinstance(reply, CompetraceError):
            raise reply
        return reply

    def close(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.kill()
            with suppress(OSError), worker:
                pass

    def _enforce(self, pid: int, deadline: float) -> None:
        advice = "It gave no result. Narrow it, or add a LIMIT."
        if time.monotonic() > deadline:
            raise QueryLimitError(f"The query was stopped at the time limit of {self._limits.seconds:g} s. {advice}")
        if psutil.Process(pid).memory_info().rss > self._limits.megabytes * 2**20:
            raise QueryLimitError(f"The query was stopped at the memory limit of {self._limits.megabytes} MB. {advice}")


def _exchange(worker: subprocess.Popen[bytes], request: Request) -> Reply | CompetraceError:
    assert worker.stdin and worker.stdout
    pickle.dump(request, worker.stdin)
    worker.stdin.flush()
    return pickle.load(worker.stdout)
