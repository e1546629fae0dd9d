"""nanobot's own command, run by nanobot's Python, with the changes that its settings cannot make.

Every name but loopback fails to resolve, and is written to `$HOME/outside`, which fails the benchmark.
"""

import os
import socket
import sys
import time
from datetime import datetime
from pathlib import Path


def keep_to_loopback():
    resolve = socket.getaddrinfo

    def loopback_only(host, *rest, **more):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            Path.home().joinpath("outside").write_text(str(host))
            raise socket.gaierror(f"{host} is not loopback")
        return resolve(host, *rest, **more)

    socket.getaddrinfo = loopback_only


def download_no_tokenizer():
    """With no vocabulary in `TIKTOKEN_CACHE_DIR`, nanobot falls back on counting bytes."""
    import tiktoken.load

    def refuse(url):
        raise OSError(f"{url} is not cached")

    tiktoken.load.read_file = refuse


def redirect_telegram(url):
    from telegram.ext import Application, ApplicationBuilder

    Application.builder = lambda: ApplicationBuilder().base_url(f"{url}/bot").base_file_url(f"{url}/file/bot")


def start_clock_at(instant):
    """What `FARECLAW_NOW` does for Fareclaw. nanobot's scheduler reads `time.time` alone."""
    real = time.time
    shift = datetime.fromisoformat(instant).timestamp() - real()
    time.time = lambda: real() + shift


if __name__ == "__main__":
    keep_to_loopback()
    download_no_tokenizer()
    if sys.argv[1] == "gateway":
        redirect_telegram(os.environ["TELEGRAM_API_URL"])
    if instant := os.environ.get("PEER_NOW"):
        start_clock_at(instant)

    from nanobot.cli.entry import main

    main()
