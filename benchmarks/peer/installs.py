"""Each program in an environment of its own: one installer, one Python, bytecode compiled alike."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks import ROOT
from benchmarks.rig import MIB

PEER = "nanobot-ai==0.3.5"
# What nanobot would fetch with pip on the first start of its Telegram channel.
PEER_TELEGRAM = (
    "python-telegram-bot[socks,webhooks]>=22.6,<23.0",
    "socksio>=1.0.0,<2.0.0",
    "python-socks[asyncio]>=2.8.0,<3.0.0",
)


@dataclass(frozen=True)
class Installs:
    fareclaw: Path
    peer: Path
    peer_with_telegram: Path


def install(cache: Path) -> Installs:
    """Fareclaw is built from the checkout every time. The rest is kept while its requirements stay the same."""
    fareclaw = _environment(cache / "fareclaw", str(ROOT), stamp=(ROOT / "pyproject.toml").read_text())
    _add(fareclaw, "--reinstall-package", "fareclaw", str(ROOT))
    return Installs(
        fareclaw,
        _environment(cache / "nanobot", PEER),
        _environment(cache / "nanobot-telegram", PEER, *PEER_TELEGRAM),
    )


def size(environment: Path, *, bytecode: bool = True) -> float:
    """MiB on disk, as `du` counts them."""
    paths = (path for path in environment.rglob("*") if bytecode or "__pycache__" not in path.parts)
    return sum(path.lstat().st_blocks for path in paths) * 512 / MIB


def _environment(folder: Path, *requirements: str, stamp: str = "") -> Path:
    record, wanted = folder / "installed", f"{sys.version} {requirements} {stamp}"
    if not record.exists() or record.read_text() != wanted:
        _uv("venv", "--clear", "--python", sys.executable, str(folder))
        _add(folder, *requirements)
        record.write_text(wanted)
    return folder


def _add(folder: Path, *arguments: str) -> None:
    _uv("pip", "install", "--python", str(folder / "bin/python"), "--compile-bytecode", *arguments)


def _uv(*arguments: str) -> None:
    uv = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
    if not uv:
        raise SystemExit("This benchmark installs with uv, which is missing: run scripts/install.")
    subprocess.run([uv, "--quiet", *arguments], check=True)
