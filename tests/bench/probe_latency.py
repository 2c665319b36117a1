"""Measures the latency of probes while games are imported into the same book.

Usage: probe_latency.py BOOKCTL LIBBOOK PGN
The first import grows a small book, and the second rewrites all of it.
"""

import ctypes
import subprocess
import sys
import tempfile
import time

BOOK_PRELOAD = 2
COMMAND = "bookctl pick"


def measure_import(bookctl: str, library: ctypes.CDLL, book: str, *arguments: str) -> str:
    handles = {
        kind: ctypes.c_void_p(library.book_open(book.encode(), flags))
        for kind, flags in (("book_pick", 0), ("preloaded book_pick", BOOK_PRELOAD))
    }
    move = ctypes.create_string_buffer(6)
    max_latencies = dict.fromkeys([*handles, COMMAND], 0.0)
    probe_count = 0
    with subprocess.Popen([bookctl, "import", book, *arguments], stdout=subprocess.DEVNULL) as importer:
        remaining_count = 600  # Probes after the import, which include the reload of the preloaded book.
        while remaining_count > 0:
            remaining_count -= importer.poll() is not None
            kind = COMMAND if probe_count % 49 == 48 else list(handles)[probe_count % 2]
            probe_time = time.perf_counter()
            if kind == COMMAND:
                subprocess.run([bookctl, "pick", book], stdout=subprocess.DEVNULL, check=True)
            elif library.book_pick(handles[kind], None, None, move) != 1:
                sys.exit("book_pick returned no move")
            max_latencies[kind] = max(max_latencies[kind], time.perf_counter() - probe_time)
            probe_count += 1
            time.sleep(0.001)
    for handle in handles.values():
        library.book_close(handle)
    if importer.returncode != 0:
        sys.exit(f"the import exited with status {importer.returncode}")
    latencies = ", ".join(f"{kind} {latency:.3f} s" for kind, latency in max_latencies.items())
    return f"{probe_count} probes; slowest {latencies}"


def main(bookctl: str, library_path: str, pgn: str) -> None:
    library = ctypes.CDLL(library_path)
    library.book_open.restype = ctypes.c_void_p
    with tempfile.TemporaryDirectory() as directory:
        book = f"{directory}/a.book"
        subprocess.run([bookctl, "set", book, "e4=7"], stdout=subprocess.DEVNULL, check=True)
        print("import into a small book:", measure_import(bookctl, library, book, pgn))
        print("import into the full book:", measure_import(bookctl, library, book, pgn, "--keep-duplicates"))


if __name__ == "__main__":
    main(*sys.argv[1:])
