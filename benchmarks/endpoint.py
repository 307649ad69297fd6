"""Our /sparql against rdflib-endpoint and Oxigraph's own server: the cohort's graph, every worked question, one run.

python benchmarks/endpoint.py [WORKSPACE] [--cap SECONDS]
"""

import argparse
import json
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple
from urllib.parse import urlencode

import psutil
from competrace.store.named_queries import questions, source
from real_data import COMMAND, COURSES, POSTINGS, TRANSCRIPTS, Report, competrace, require_data

OXIGRAPH = COMMAND.with_name("oxigraph")
ROUNDS = 3
TOO_LITTLE_FOR_A_COPY = 500
HEADERS = {"Accept": "application/sparql-results+json", "Content-Type": "application/x-www-form-urlencoded"}


class Timing(NamedTuple):
    seconds: float
    body: bytes | None

    @property
    def rows(self) -> int | None:
        return None if self.body is None else len(json.loads(self.body)["results"]["bindings"])


class Server:
    def __init__(self, process: subprocess.Popen[bytes], port: int) -> None:
        self._process, self._port = psutil.Process(process.pid), port

    def post(self, path: str, body: bytes, headers: dict[str, str]) -> Timing:
        start = time.perf_counter()
        with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
            connection.request("POST", path, body, headers)
            response = connection.getresponse()
            answer = response.read()
        return Timing(time.perf_counter() - start, answer if response.status == 200 else None)

    def ask(self, query: str) -> Timing:
        return self.post("/sparql", urlencode({"query": query}).encode(), HEADERS)

    def settle(self) -> float:
        """Waits for the end of what it does on its own, and returns its processor time so far."""
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.02:
            before = now
            time.sleep(1)
        return now

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in (self._process, *self._process.children()))


@contextmanager
def running(*command: object) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
    arguments = [str(part).replace("PORT", str(port)) for part in command]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            server = Server(process, port)
            while process.poll() is None:
                with suppress(OSError):
                    if server.ask("ASK {}").body is None:
                        raise SystemExit(f"This does not answer queries: {' '.join(arguments)}")
                    break
                time.sleep(0.2)
            else:
                raise SystemExit(f"This did not start: {' '.join(arguments)}")
            yield server
        finally:
            process.kill()


def serve_rdflib(quads: str, port: int, cap: float) -> None:
    """rdflib-endpoint as its README sets it up. It answers on the main thread, where an alarm can end a query."""
    import rdflib
    import uvicorn
    from rdflib_endpoint import SparqlEndpoint

    def stop(*_: object) -> None:
        raise TimeoutError

    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(quads, format="nquads")
    app = SparqlEndpoint(graph=dataset, path="/sparql")

    async def capped(scope: Any, receive: Any, send: Any) -> None:
        signal.setitimer(signal.ITIMER_REAL, cap, 0.02)  # again and again, as rdflib swallows errors in places
        try:
            await app(scope, receive, send)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    signal.signal(signal.SIGALRM, stop)
    uvicorn.run(capped, host="127.0.0.1", port=port, lifespan="off")


def compare(report: Report, where: str, servers: tuple[Server, Server], rounds: int) -> dict[str, Timing]:
    """Ours and Oxigraph's in turns, by the median of each question's times. Returns ours."""
    taken: list[dict[str, list[Timing]]] = [{name: [] for name in questions()} for _ in servers]
    before = [server.settle() for server in servers]
    for name in [*questions()] * rounds:
        for server, timings in zip(servers, taken):
            timings[name].append(server.ask(source(name)))
    our_cpu, their_cpu = (server.cpu_seconds() - start for server, start in zip(servers, before))
    failed = {name for side in taken for name, own in side.items() if any(each.body is None for each in own)}
    if differing := failed or {name for name in questions() if taken[0][name][0].rows != taken[1][name][0].rows}:
        raise SystemExit(f"These failed, or their answers differ in length: {differing}")
    ours, theirs = ({name: median(each.seconds for each in own) for name, own in side.items()} for side in taken)
    report.figure(f"{where}: {len(ours)} worked questions, ours (s)", sum(ours.values()))
    report.figure(f"{where}: Oxigraph's server (s)", sum(theirs.values()))
    report.figure(f"{where}: our time over its", sum(ours.values()) / sum(theirs.values()), high=1.5)
    report.figure(f"{where}: the same in processor time", our_cpu / their_cpu)
    report.figure(f"{where}: per question, geometric mean", geometric_mean(ours[name] / theirs[name] for name in ours))
    report.figure(f"{where}: median difference (ms)", 1000 * median(ours[name] - theirs[name] for name in ours))
    return {name: Timing(seconds, taken[0][name][0].body) for name, seconds in ours.items()}


def against_oxigraph(report: Report, workspace: Path, quads: Path) -> dict[str, Timing]:
    """Like with like: both from disk, as we serve a graph too large to copy; then both from memory, as we serve this one."""
    ours = (COMMAND, "serve", "--workspace", workspace, "--port", "PORT", "--query-seconds", 600)
    options, store = ("--union-default-graph", "--bind", "127.0.0.1:PORT"), quads.with_name("oxigraph")
    for step in (["load", "--file", quads], ["optimize"]):
        subprocess.run([OXIGRAPH, *step, "--location", store], check=True, capture_output=True)
    with (
        running(*ours, "--query-megabytes", TOO_LITTLE_FOR_A_COPY) as our_server,
        running(OXIGRAPH, "serve-read-only", "--location", store, *options) as their_server,
    ):
        compare(report, "On disk", (our_server, their_server), 1)
    with running(*ours) as our_server, running(OXIGRAPH, "serve", *options) as their_server:
        their_server.post("/store", quads.read_bytes(), {"Content-Type": "application/n-quads"})
        for name in questions():
            our_server.ask(source(name))
        return compare(report, "In memory", (our_server, their_server), ROUNDS)


def against_rdflib(report: Report, ours: dict[str, Timing], quads: Path, cap: float) -> None:
    """A capped question counts as the cap, so the ratio is a lower bound. One that fails counts for neither side."""
    with running(sys.executable, __file__, "--cap", cap, "--serve-rdflib", quads, "PORT") as server:
        theirs = {name: server.ask(source(name)) for name in ours}
    capped = {name for name, timing in theirs.items() if timing.seconds >= cap}
    compared = [name for name in ours if name in capped or theirs[name].body is not None]
    total = sum(min(theirs[name].seconds, cap) for name in compared)
    report.figure("rdflib-endpoint (s), at least", total)
    report.figure(f"Its questions stopped at {cap:g} s", len(capped))
    report.figure("Its questions that failed", len(ours) - len(compared))
    report.figure(
        "Its answers of another length", sum(theirs[name].rows != ours[name].rows for name in {*compared} - capped)
    )
    report.figure("Its time over ours, at least", total / sum(ours[name].seconds for name in compared), low=10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", nargs="?", type=Path, help="one that holds the cohort, to spare loading it")
    parser.add_argument("--cap", type=float, default=3, help="rdflib's time for one question; 0 leaves rdflib out")
    parser.add_argument("--serve-rdflib", nargs=2, help=argparse.SUPPRESS)
    options, report = parser.parse_args(), Report()
    if options.serve_rdflib:
        return serve_rdflib(options.serve_rdflib[0], int(options.serve_rdflib[1]), options.cap)
    with tempfile.TemporaryDirectory() as scratch:
        workspace, quads = options.workspace or Path(scratch, "workspace"), Path(scratch, "graph.nq")
        if not options.workspace:
            require_data()
            competrace(workspace, "load", "--postings", POSTINGS, "--courses", COURSES, "--transcripts", TRANSCRIPTS)
        competrace(workspace, "export", "--output", quads)
        ours = against_oxigraph(report, workspace, quads)
        if options.cap:
            against_rdflib(report, ours, quads, options.cap)
    raise SystemExit(bool(report.missed))


if __name__ == "__main__":
    main()
