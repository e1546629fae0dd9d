"""The two programs behind one face, so that each measure is written once."""

import json
import socket
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.rig import Cost, Program
from standins import MODEL_KEY, OWNER, TOKEN, Hit, World, plan, until

OFFLINE = Path(__file__).with_name("offline.py")
MODEL = "claude-sonnet-5-6"
ZONE = "Asia/Singapore"


class TimedWorld(World):
    """Keeps when each model call arrived and was answered, so that the stand-in's time can be left out."""

    def __init__(self) -> None:
        super().__init__()
        self.spans: list[tuple[float, float]] = []

    def anthropic(self, hit: Hit) -> Any:
        arrived = time.perf_counter()
        if key := hit.headers.get("x-api-key"):  # as the peer's older SDK sends it
            hit = replace(hit, headers=hit.headers | {"authorization": f"Bearer {key}"})
        answer = super().anthropic(hit)
        self.spans.append((arrived, time.perf_counter()))
        return answer


class Fareclaw(Program):
    def __init__(self, environment: Path) -> None:
        super().__init__(environment / "bin/fareclaw", world=TimedWorld())
        self.use_model(plan("Hello"))
        self.env["FARECLAW_MODEL"] = MODEL

    def ask(self, text: str, expect: str) -> Cost:
        return self.run("ask", text, expect=expect)

    def serve(self) -> None:
        self.start("serve")

    def set_clock(self, instant: str) -> None:
        self.env["FARECLAW_NOW"] = instant

    def readable(self, name: str, text: str) -> str:
        """Write a file, and return the path by which `read_file` finds it."""
        self.write(f"knowledge/{name}", text)
        return f"knowledge/{name}"

    def schedule(self, text: str, cron: str) -> None:
        self.run("job", "add", text, "--cron", cron)


class Nanobot(Program):
    def __init__(self, environment: Path, tokenizer: Path | None) -> None:
        super().__init__(environment / "bin/python", "-P", OFFLINE, world=TimedWorld())
        self.world.model = plan("Hello")
        self.home = self.folder / ".nanobot"
        self.env = {name: self.env[name] for name in ("PATH", "HOME", "LANG", "COLUMNS", "TELEGRAM_API_URL")}
        self.env |= {"TZ": ZONE, "TIKTOKEN_CACHE_DIR": str(tokenizer or self.folder)}
        self.env |= {
            "NANOBOT_SKIP_WEBUI_BUILD": "1",
            "PIP_NO_INDEX": "1",
        }  # it can install things as it starts
        self.write("config.json", json.dumps(self._settings()))

    def _settings(self) -> dict[str, Any]:
        return {
            "agents": {"defaults": {"model": f"anthropic/{MODEL}"}},
            "providers": {"anthropic": {"apiKey": MODEL_KEY, "apiBase": self.world.url}},
            "gateway": {"port": _free_port()},
            "channels": {
                "telegram": {"enabled": True, "token": TOKEN, "allowFrom": [str(OWNER)]},
                "websocket": {"enabled": False},  # its web console; Fareclaw's is off too
            },
        }

    def __exit__(self, *error: object) -> None:
        outside = self.folder / "outside"
        host = outside.read_text() if outside.exists() else ""
        super().__exit__(*error)
        if host:
            raise RuntimeError(f"nanobot tried to reach {host}, and was stopped")

    def ask(self, text: str, expect: str) -> Cost:
        return self.run("agent", "--message", text, expect=expect)

    def serve(self) -> None:
        self.start("gateway")

    def set_clock(self, instant: str) -> None:
        self.env["PEER_NOW"] = instant

    def readable(self, name: str, text: str) -> str:
        self.write(f"workspace/knowledge/{name}", text)
        return f"knowledge/{name}"

    def schedule(self, text: str, cron: str) -> None:
        """Its jobs are made in a chat, by the model."""
        add = ("cron", {"action": "add", "message": text, "cron_expr": cron, "tz": ZONE})
        self.world.model = plan(add, "Scheduled")
        self.serve()
        self.world.say("Schedule it.", chat_id=OWNER, user=OWNER)
        until(lambda: self.world.showing("Scheduled"), 120)
        self.stop()


Rival = Fareclaw | Nanobot


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
