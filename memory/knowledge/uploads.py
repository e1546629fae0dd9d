"""Adding a document that arrives as bytes, as from the console."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from data.errors import Refusal
from data.runtime import Runtime
from memory import access
from memory.access import Viewer
from memory.knowledge import readers


def add(runtime: Runtime, viewer: Viewer, name: str, content: bytes) -> str:
    """Save it under `knowledge/` and return its path, unless it is unreadable or there already."""
    place = access.locate(runtime, viewer, "knowledge/" + re.split(r"[/\\:]", name)[-1])
    if place.file.suffix.lower() not in readers.SUFFIXES:
        raise Refusal("notes.unknown_kind", path=place.path)
    place.file.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=place.file.parent, prefix=".") as folder:
        trial = replace(place, file=Path(folder, place.file.name))
        trial.file.write_bytes(content)
        readers.read(trial)
        with runtime.locks.named("files"):
            if place.file.exists():
                raise Refusal("notes.document_exists", path=place.path)
            trial.file.replace(place.file)
    return place.path
