"""Measurements. They use the tests' loopback stand-ins, so those are put on the path."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))
