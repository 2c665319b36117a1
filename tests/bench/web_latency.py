"""Measures the latency of /api/position in `bookctl serve`, on a small and on a large book.

The board and the move table block on that request only. Both books are queried for the same positions,
taken from lines that the large book plays. Run as a script, it measures filtered queries of a book with
stored games.
"""

import statistics
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Iterator, NamedTuple
from urllib.parse import urlencode, urlsplit


@contextmanager
def serve_book(book: Path) -> Iterator[str]:
    with subprocess.Popen(
        ["bookctl", "serve", book, "--port", "0", "--read-only"],
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip() or sys.exit(f"cannot serve {book}")
        finally:
            server.terminate()


def measure_request(url: str, endpoint: str, moves: str, filters: dict[str, str] | None = None) -> float:
    query = urlencode({"at": moves, **(filters or {})})
    start = time.perf_counter()
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", f"{urlsplit(url).path}api/{endpoint}?{query}")
    response = connection.getresponse()
    body = response.read()
    connection.close()
    if response.status != 200:
        sys.exit(body.decode())
    return time.perf_counter() - start


def measure_during_counts(url: str, positions: list[str]) -> list[float]:
    """Returns the latencies measured during the first /api/counts request, which reads the whole book."""
    counts_thread = threading.Thread(target=measure_request, args=(url, "counts", ""))
    counts_thread.start()
    durations: list[float] = []
    while counts_thread.is_alive() or not durations:
        durations.append(measure_request(url, "position", positions[len(durations) % len(positions)]))
    counts_thread.join()
    return durations


class Latencies(NamedTuple):
    """Median latencies in seconds."""

    small: float
    large: float
    during_counts: float


def measure_latencies(small: Path, large: Path) -> Latencies:
    picks = subprocess.check_output(
        ["bookctl", "pick", large, "--seed", "1", "--plies", "16", "--count", "100"], text=True
    )
    lines = [line.split() for line in picks.splitlines()]
    positions = [" ".join(line[: plies + 1]) for line in lines for plies in range(len(line))]
    with serve_book(small) as small_url, serve_book(large) as large_url:
        # Interleaved, so that both run under the same system load.
        samples = [
            [measure_request(url, "position", moves) for url in (small_url, large_url)]
            for moves in positions
        ]
        during_counts = measure_during_counts(large_url, positions)
    return Latencies(*(statistics.median(times) for times in (*zip(*samples), during_counts)))


def measure_filtered_latencies(book: Path) -> dict[str, float]:
    """Returns the median latency in seconds of each filtered query at the start position of `book`.

    That position has the most games. Each request has a new Elo bound, so that no result can be reused.
    """
    with serve_book(book) as url:
        return {
            endpoint: statistics.median(
                measure_request(url, endpoint, "", {"min-elo": str(min_elo), "since": "2000"})
                for min_elo in range(2300, 2400)
            )
            for endpoint in ("position", "games", "years")
        }


if __name__ == "__main__":
    for name, seconds in measure_filtered_latencies(Path(sys.argv[1])).items():
        print(f"{name}: {1000 * seconds:.2f} ms")
