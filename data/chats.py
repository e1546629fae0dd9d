"""Which chats are served, and where each one is now."""

from data.request import TERMINAL
from data.runtime import Runtime


def is_telegram(chat: str) -> bool:
    return chat.removeprefix("-").isdecimal()


def current(runtime: Runtime, chat: str) -> str:
    """A group's new id stands in for its old one."""
    return str(runtime.db.value("SELECT moved_to FROM chats WHERE id = ?", chat) or chat)


def configured(runtime: Runtime) -> list[str]:
    return [current(runtime, str(chat)) for chat in runtime.settings.telegram_chat_id]


def family(runtime: Runtime) -> str:
    """Where the family's alerts go: the first allowed chat, or the terminal until there is a bot."""
    allowed = configured(runtime)
    return allowed[0] if allowed and runtime.settings.telegram_bot_token else TERMINAL


def for_alerts(runtime: Runtime, chat: str) -> str:
    """Where a watch started in `chat` reports. Nobody is looking at a terminal or a console at 09:00."""
    return current(runtime, chat) if is_telegram(chat) else family(runtime)


def admitted(runtime: Runtime) -> list[str]:
    return [row["id"] for row in runtime.db.rows("SELECT id FROM chats WHERE admitted AND moved_to IS NULL")]


def is_allowed(runtime: Runtime, chat: str) -> bool:
    return current(runtime, chat) in (*configured(runtime), *admitted(runtime))


def admit(runtime: Runtime, chat: str, *, admitted: bool = True) -> None:
    runtime.db.upsert("chats", id=current(runtime, chat), admitted=admitted)


def removed_bot(runtime: Runtime, chat: str) -> bool:
    return bool(runtime.db.value("SELECT removed_bot FROM chats WHERE id = ?", chat))


def set_removed_bot(runtime: Runtime, chat: str, *, removed: bool) -> None:
    runtime.db.upsert("chats", id=chat, removed_bot=removed)


def move(runtime: Runtime, old: str, new: str) -> None:
    """A group became a supergroup: its access, watches, conversation and waiting messages follow it."""
    db = runtime.db
    with db.transaction():
        if old in admitted(runtime):
            admit(runtime, new)
        db.upsert("chats", id=old, moved_to=new)
        db.run("UPDATE outbox SET chat = ?, reply_to = NULL WHERE chat = ? AND state = 'waiting'", new, old)
        for table, column in (
            ("watches", "chat"),
            ("digest", "chat"),
            ("pending", "chat"),
            ("conversations", "id"),
            ("exchanges", "conversation"),
        ):
            db.run(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", new, old)
