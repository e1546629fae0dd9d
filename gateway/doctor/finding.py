"""What each check answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """A fault always has a remedy. One that is `ok` and has a remedy is advice."""

    name: str
    ok: bool
    detail: str
    remedy: str = ""
