"""Measures the CPU time and peak memory of commands on a synthetic ChessBase book.

Usage: ctg_scale.py BOOKCTL WORK_DIRECTORY [PAWN_FILE_COUNT, 8 by default]
"""

import os
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "regressions"))

import ctg_writer  # noqa: E402


def write_book(path: Path, file_count: int) -> None:
    with path.open("wb") as file:
        file.seek(ctg_writer.PAGE_SIZE)
        file.writelines(ctg_writer.encode_pages(ctg_writer.generate_pawn_records(file_count)))
        page_count = file.tell() // ctg_writer.PAGE_SIZE - 1
        file.seek(0)
        file.write(ctg_writer.encode_header(page_count))


def measure_command(program: Path, directory: Path, command: str) -> None:
    with subprocess.Popen([program, *command.split()], cwd=directory, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed with wait status {status}")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    print(f"{command}: {cpu_seconds:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB", flush=True)


def main() -> None:
    program, directory = (Path(argument).resolve() for argument in sys.argv[1:3])
    write_book(directory / "large.ctg", int(sys.argv[3]) if len(sys.argv) > 3 else 8)
    print(f"large.ctg: {(directory / 'large.ctg').stat().st_size / 2**20:.0f} MB")
    for memory in "64M", "1G":
        (directory / "large.book").unlink(missing_ok=True)
        measure_command(program, directory, f"import large.book large.ctg --memory {memory}")
    measure_command(program, directory, "show large.ctg")


if __name__ == "__main__":
    main()
