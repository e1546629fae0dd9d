"""Telegram: updates in through the poller, outbox messages out through the sender."""

import sys

# httpx imports its own command line, and rich and pygments with it, unless that import fails.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
