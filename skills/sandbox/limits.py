"""Limits on a sandboxed command. The kernel holds each process to them, and a watch holds the whole.

The watch is needed because the kernel's limits are per process or per file, and root is exempt from the
one on processes.
"""

import os
import select
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from skills.sandbox.outcome import MOST_OUTPUT, Outcome

MB = 2**20
MOST_MEMORY = 512 * MB
MOST_PROCESSES = 64
MOST_FILE = 50 * MB
MOST_FOLDER = 200 * MB
LOOK_EVERY = 0.05  # seconds
PRLIMIT = (
    *("prlimit", f"--data={MOST_MEMORY}", f"--fsize={MOST_FILE}", f"--nproc={MOST_PROCESSES * 2}"),
    *("--nofile=256", "--core=0", "--"),
)


def supervise(arguments: list[str], environment: dict[str, str], folder: Path, seconds: float) -> Outcome:
    output, deadline = bytearray(), time.monotonic() + seconds
    room = max(MOST_FOLDER, _size(folder))  # in a folder that is already too full, `rm` must still run
    with subprocess.Popen(
        arguments, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        try:
            for _ in _collect(process, output):
                if excess := _excess(process.pid, len(output), deadline, _size(folder) > room):
                    return Outcome(output.decode(errors="replace"), f"Stopped: {excess}.")
        finally:
            process.kill()  # everything inside dies with bubblewrap
    return Outcome(output.decode(errors="replace"), _failure(process.returncode))


def _failure(status: int) -> str:
    if status == 128 + signal.SIGXFSZ:
        return f"Stopped: a file may hold at most {MOST_FILE // MB} MB."
    return f"Exit status {status}." if status else ""


def _collect(process: "subprocess.Popen[bytes]", output: bytearray) -> Iterator[None]:
    """Add to `output` until the process ends, pausing after each read or short silence."""
    assert process.stdout
    while True:
        if select.select([process.stdout], [], [], LOOK_EVERY)[0]:
            if not (chunk := os.read(process.stdout.fileno(), 65536)):
                process.wait()  # bubblewrap holds the pipe open for as long as it lives
                return
            output += chunk
        yield


def _excess(pid: int, printed: int, deadline: float, folder_full: bool) -> str | None:
    if time.monotonic() > deadline:
        return "it ran out of time"
    if printed > MOST_OUTPUT:
        return "it printed too much"
    if folder_full:
        return f"its folder holds more than {MOST_FOLDER // MB} MB"
    family = _family(pid)
    if len(family) > MOST_PROCESSES:
        return f"it started more than {MOST_PROCESSES} processes"
    if sum(map(_memory, family)) > MOST_MEMORY:
        return f"it used more than {MOST_MEMORY // MB} MB of memory"
    return None


def _family(pid: int) -> list[int]:
    """A process and its descendants, counted only until there are too many."""
    family = [pid]
    for member in family:
        with suppress(OSError):  # it has just ended
            for thread in Path(f"/proc/{member}/task").iterdir():
                family += map(int, (thread / "children").read_text().split())
        if len(family) > MOST_PROCESSES:
            break
    return family


def _memory(pid: int) -> int:
    with suppress(OSError):
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return 0


def _size(folder: Path) -> int:
    """Even an empty file takes a block, so that a flood of them counts too."""
    total, folders = 0, [str(folder)]
    for each in folders:
        with suppress(OSError), os.scandir(each) as entries:
            for entry in entries:
                total += max(entry.stat(follow_symlinks=False).st_size, 4096)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return total
