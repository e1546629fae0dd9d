"""The settings layer by layer and name by name, for the commands that must work while they are wrong."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from data.errors import UsageError
from data.settings import PREFIXES, Settings, load, read_env_file, variable_names

HOME = "FARECLAW_HOME"
ENVIRONMENT = "the environment"
NO_FOLDER = Path(os.devnull)  # no `.env` is ever found in it


@dataclass(frozen=True)
class Layer:
    where: str
    values: dict[str, str]
    error: str | None = None  # why none of it could be read


@dataclass(frozen=True)
class Layers:
    home: Path
    own: Layer  # the home folder's `.env`
    over: tuple[Layer, ...]  # those that win over it, strongest first

    @property
    def values(self) -> dict[str, str]:
        weakest_first = (self.own, *reversed(self.over))
        merged = {name: value for layer in weakest_first for name, value in layer.values.items()}
        return merged | {HOME: str(self.home)}

    @property
    def errors(self) -> list[str]:
        return [layer.error for layer in (*self.over, self.own) if layer.error]

    def source(self, name: str) -> Layer:
        return next((layer for layer in self.over if name in layer.values), self.own)


def read() -> Layers:
    tidy = {name.upper(): value.strip() for name, value in os.environ.items()}
    environment = Layer(ENVIRONMENT, {n: v for n, v in tidy.items() if v and n.startswith(PREFIXES)})
    near = _file(Path.cwd() / ".env")
    named = (near.values | environment.values).get(HOME)
    home = Path(named or user_data_path("fareclaw", appauthor=False)).expanduser().absolute()
    is_at_home = Path.cwd().resolve() == home.resolve()
    return Layers(home, _file(home / ".env"), (environment,) if is_at_home else (environment, near))


def _file(path: Path) -> Layer:
    try:
        return Layer(str(path), read_env_file(path))
    except UsageError as error:
        return Layer(str(path), {}, str(error))
    except OSError as error:
        return Layer(str(path), {}, f"Could not read {path}: {error.strerror}.")


def exactly(values: Mapping[str, str]) -> Settings:
    """Settings from these variables alone, whatever the environment and the files hold."""
    found = load({**values, HOME: str(NO_FOLDER)}, NO_FOLDER)
    return found.model_copy(update={"home": Path(values.get(HOME, NO_FOLDER))})


def objection(name: str, values: Mapping[str, str]) -> str | None:
    """What is wrong with one variable, whatever is wrong with the others."""
    beside = {"FARECLAW_TIMEZONE": "UTC", "SERPAPI_API_KEY": "key" if values.get("SERPAPI_API_KEY") else ""}
    try:
        exactly(beside | {name: values.get(name, "")})
    except UsageError as error:
        return str(error)
    return None


def objections(values: Mapping[str, str]) -> dict[str, str]:
    """Every wrong variable, where loading names only the first."""
    worth_a_look = (name for name in variable_names() if name in values or name == "FARECLAW_TIMEZONE")
    return {name: why for name in worth_a_look if (why := objection(name, values))}


def salvage(values: Mapping[str, str]) -> Settings:
    """The settings with a default in place of each wrong one."""
    wrong = objections(values)
    kept = {name: value for name, value in values.items() if name not in wrong}
    if "SERPAPI_API_KEY" in wrong:
        kept.pop("FARECLAW_SOURCES", None)
    return exactly(kept | ({"FARECLAW_TIMEZONE": "UTC"} if "FARECLAW_TIMEZONE" in wrong else {}))
