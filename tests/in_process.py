"""The `fareclaw` command in this process, which is quicker than `Product` and sees the same settings."""

import io
import logging
import os
import sys
from types import SimpleNamespace

import pytest

from gateway.cli import main


@pytest.fixture
def fareclaw(env, tmp_path, monkeypatch, capsys):
    """`fareclaw(*args, typed=…)` gives `code`, `out` and `err`. Change `env` to change its environment."""
    monkeypatch.chdir(tmp_path)

    def run(*args, typed=b""):
        mask, handlers = os.umask(0o022), logging.root.handlers[:]
        with monkeypatch.context() as patch:
            for name, value in env.items():
                patch.setenv(name, value)
            patch.setattr(sys, "argv", ["fareclaw", *map(str, args)])
            raw = typed if isinstance(typed, bytes) else typed.encode()
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw), encoding="utf-8"))
            try:
                with pytest.raises(SystemExit) as ended:
                    main()
            finally:
                os.umask(mask)
                logging.disable(logging.NOTSET)
                for handler in set(logging.root.handlers) - set(handlers):
                    handler.close()
                logging.root.handlers[:] = handlers
        out, err = capsys.readouterr()
        return SimpleNamespace(code=int(ended.value.code or 0), out=out, err=err)

    return run
