"""What the benchmarks share: a program in an empty home beside the stand-ins, its costs, and tables."""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from standins import MODEL_KEY, World, environment, until

METER = Path(__file__).with_name("meter.py")
MIB = 2**20
GRACE_SECONDS = 6


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    peak: float  # resident MiB
    status: int
    output: str


class Program:
    """A command with a temporary home and stand-ins of its own. It sees `env` and nothing else."""

    def __init__(self, *command: str | Path, world: World | None = None) -> None:
        self.command = [str(word) for word in command]
        self.world: Any = world or World()
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name)
        self.home, self.log = self.folder / "home", self.folder / "log"
        self.env: dict[str, str] = environment(self.world, self.folder)
        self.server: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.world.close()
        self._scratch.cleanup()

    def use_model(self, model: Callable[[Any], object]) -> None:
        self.world.model = model
        self.env["ANTHROPIC_API_KEY"] = MODEL_KEY

    def write(self, path: str, content: str | bytes) -> Path:
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def attempt(self, *arguments: str | Path, most_seconds: int = 600, most_bytes: int = 0) -> Cost:
        report = self.folder / "cost"
        meter = [sys.executable, "-IS", METER, report, str(most_seconds), str(most_bytes)]
        done = subprocess.run(
            [*meter, *self.command, *arguments], env=self.env, cwd=self.folder, input=b"", capture_output=True
        )
        seconds, cpu, peak = map(float, report.read_text().split())
        return Cost(seconds, cpu, peak, done.returncode, (done.stdout + done.stderr).decode(errors="replace"))

    def run(self, *arguments: str | Path, expect: str = "") -> Cost:
        """A run that fails, or does not print `expect`, has measured nothing."""
        cost = self.attempt(*arguments)
        if cost.status or expect not in cost.output:
            raise RuntimeError(f"{[*self.command, *arguments]} exited {cost.status}:\n{cost.output[-3000:]}")
        return cost

    def start(self, *arguments: str) -> None:
        """Start the program, and wait until it polls Telegram."""
        polls = self.world.polls
        with self.log.open("a") as log:
            self.server = server = subprocess.Popen(
                [*self.command, *arguments],
                env=self.env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        until(lambda: self.world.polls > polls or server.poll() is not None, 120)
        if server.poll() is not None:
            raise RuntimeError(self.log.read_text()[-3000:])

    def stop(self) -> None:
        if server := self.server:
            server.terminate()
            happens(lambda: server.poll() is not None, GRACE_SECONDS)
            self.kill()

    def kill(self) -> None:
        if self.server:
            self.server.kill()
            self.server.wait()

    def status(self, field: str) -> int:
        """A number from the running server's /proc status."""
        assert self.server
        found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{self.server.pid}/status").read_text())
        assert found, f"the server has ended:\n{self.log.read_text()[-3000:]}"
        return int(found[1])

    def resident(self) -> float:
        return self.status("VmRSS") / 1024

    def cpu(self) -> float:
        assert self.server
        fields = Path(f"/proc/{self.server.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def happens(condition: Callable[[], object], seconds: float) -> bool:
    end = time.monotonic() + seconds
    while not condition() and time.monotonic() < end:
        time.sleep(0.02)
    return bool(condition())


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is measured."""
    print(f"\n| {' | '.join(heads)} |\n|{' --- |' * len(heads)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def options(description: str | None, parts: Iterable[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", nargs="+", choices=list(parts), help="measure these parts alone")
    parser.add_argument("--quick", action="store_true", help="few runs and small sizes, to see that it works")
    return parser


def machine() -> str:
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}; "
        f"load {os.getloadavg()[0]:.1f} at the start."
    )
