"""What people send the bot, from the long poll to the queue and the outbox. No worker runs here."""

import asyncio
import json
import re
import sqlite3
import threading
from contextlib import ExitStack, contextmanager, suppress

import pytest

from data import chats, faults, invites, jobs, members, outbox, queue
from data.message import Button, Message
from data.request import Request
from gateway.delivery import Delivery
from gateway.telegram import poller
from gateway.telegram.bot import connect
from standins import BOT, CONFLICT, FAMILY, HANG_UP, MEMBER, OWNER, buttons, until

AUNT, SUPERGROUP = 77, -1001234567890


@contextmanager
def polling(runtime):
    async def run():
        bot = connect(runtime.settings)
        delivery = Delivery(runtime, bot)
        duties = poller.Poller(runtime, bot, delivery.wake).run(), delivery.keep_sending()
        tasks = [asyncio.create_task(duty) for duty in duties]
        await asyncio.to_thread(stop.wait)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await delivery.close()
        errors.extend(task.exception() for task in tasks if not task.cancelled())

    stop, errors = threading.Event(), []
    thread = threading.Thread(target=lambda: asyncio.run(run()))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
    if errors:
        raise errors[0]


@pytest.fixture
def listen(runtime, world, monkeypatch):
    """Starts the poller, and gives a function that waits until all that was said has been dealt with."""
    monkeypatch.setattr(poller, "FIRST_PAUSE", 0.01)
    with ExitStack() as stack:

        def start():
            stack.enter_context(polling(runtime))
            return lambda: until(lambda: not world.updates and not outbox.count_waiting(runtime))

        yield start


@pytest.fixture
def settle(listen):
    return listen()


@pytest.fixture
def tell(world, settle):
    """Say something in a chat (the speaker's private one by default), and return the bot's answer."""

    def tell(text, user, chat=None):
        before = len(world.sent)
        world.say(text, chat_id=chat or user, user=user)
        settle()
        return until(lambda: world.sent[before:])[0]["shown"]

    return tell


def asked(runtime):
    return [Request.model_validate_json(payload) for payload in queue.open_questions(runtime)]


def calls(world, method):
    return [params for name, params in world.calls if name == method]


def stored(runtime):
    return b"".join(file.read_bytes() for file in runtime.home.glob("fareclaw.db*"))


def membership(world, chat, status):
    change = {
        "old_chat_member": {"status": "member", "user": BOT},
        "new_chat_member": {"status": status, "user": BOT},
    }
    who = {"id": OWNER, "is_bot": False, "first_name": "O"}
    where = {"id": chat, "type": "group", "title": "Family"}
    world.push(my_chat_member={"chat": where, "from": who, "date": world.date, **change})


def test_questions_are_stored_with_who_where_and_when(runtime, world, settle):
    first = world.say("/查东京", user=OWNER, topic=15)
    world.say("/查", message_thread_id=9)
    world.say("plain words", chat_id=MEMBER)
    world.say("/list@family_bot")
    world.say("/new")
    settle()
    assert [(r.text, r.action, r.chat, r.thread, r.caller.owner) for r in asked(runtime)] == [
        ("东京", None, str(FAMILY), 15, True),
        ("", None, str(FAMILY), None, False),
        ("plain words", None, str(MEMBER), None, False),
        ("", "list", str(FAMILY), None, False),
        ("", "new", str(FAMILY), None, False),
    ]
    request = asked(runtime)[0]
    assert (request.reply_to, request.sent_at.timestamp()) == (first["message_id"], world.date)
    until(lambda: any(call.get("message_thread_id") == "15" for call in calls(world, "sendChatAction")))


def test_chatter_edits_and_strangers_leave_nothing(runtime, world, settle):
    chatter = world.say("dinner tonight")
    world.say("dinner at six", reply_to=chatter)
    world.say("/查@other_bot dinner")
    world.say("/weather dinner")
    world.share("photo", caption="dinner")
    world.push(edited_message=chatter | {"text": "/查 dinner"})
    for chat in (AUNT, -AUNT):
        for text in ("/查 dinner", "/help", "/list", "/invite", "dinner"):
            world.say(text, chat_id=chat, user=AUNT)
    settle()
    assert not asked(runtime) and not world.sent and b"dinner" not in stored(runtime)


def test_a_stranger_learns_only_their_chat_id_and_cannot_flood(runtime, world, settle):
    for _ in range(9):
        world.say("/start", chat_id=AUNT, user=AUNT)
    settle()
    until(lambda: len(world.sent) == 3)
    assert {message["shown"] for message in world.sent} == {"这个聊天的 ID 是 77"} and not outbox.recent(
        runtime
    )


def test_help_follows_the_persons_language(world, tell, settle):
    assert "/查 新加坡" in tell("/start", MEMBER, FAMILY)
    assert "/invite" in tell("/help", OWNER) and "/invite" not in tell("/help", MEMBER)
    assert "/ask Singapore" in tell("/help en", MEMBER)
    assert "/help" in tell("/nonsense", MEMBER)
    world.say(
        "/help", **{"from": {"id": MEMBER, "is_bot": False, "first_name": "M", "language_code": "en-GB"}}
    )
    until(lambda: len(world.showing("/ask Singapore")) == 2)
    menus = until(lambda: len(found := calls(world, "setMyCommands")) == 3 and found)
    first = {menu.get("language_code"): json.loads(menu["commands"])[0]["command"] for menu in menus}
    assert first == {None: "cha", "zh": "cha", "en": "ask"}


def test_replies_and_presses_reach_the_agent(runtime, world, settle):
    message = Message(text="Too early to say", buttons=((Button(label="Watch", action="watch:3"),),))
    until(lambda: world.polls)
    outbox.post(runtime, "answer", str(FAMILY), message, thread=15)
    [answer] = until(lambda: world.sent)
    world.say("那晚一天呢？", reply_to=answer, topic=15)
    press = world.press(answer, "Watch")
    world.press(answer | {"chat": -AUNT}, "Watch", user=AUNT)
    settle()
    reply, pressed = asked(runtime)
    assert (reply.text, pressed.action, pressed.thread, pressed.language) == (
        "那晚一天呢？",
        "watch:3",
        15,
        "en",
    )
    assert until(lambda: world.toasts) == [{"callback_query_id": press}]


def test_voice_and_an_album_get_one_hint_each(runtime, world, settle):
    world.share("voice", chat_id=MEMBER)
    for _ in range(3):
        world.share("photo", chat_id=MEMBER, media_group_id="album")
    settle()
    assert len(world.showing("文字")) == 2 and not asked(runtime)


def test_an_anonymous_admin_is_neither_an_owner_nor_in_private(runtime, world, settle):
    world.say("/查 东京", user=OWNER, sender_chat={"id": FAMILY, "type": "group", "title": "Family"})
    settle()
    [request] = asked(runtime)
    assert not request.caller.owner and not request.private


def test_a_flood_is_told_to_slow_down_once(runtime, world, settle):
    for number in range(40):
        world.say(f"/查 {number}")
    settle()
    assert 3 <= len(asked(runtime)) < 40 and len(world.sent) == 1


def test_updates_that_come_again_or_restart_lower_count_once(runtime, world, settle):
    for message in (world.say("/查 one"), world.say("/help")):
        world.push(message=message)
    settle()
    polls = world.polls
    world.restart_update_ids()
    world.say("/查 two")
    until(lambda: world.polls > polls)
    settle()
    assert [request.text for request in asked(runtime)] == ["one", "two"] and len(world.sent) == 1


def test_an_unreadable_update_is_skipped(runtime, world, listen):
    world.push(message={"text": "/查 no chat, no id"})
    world.say("/查 fine")
    listen()()
    assert [request.text for request in asked(runtime)] == ["fine"]


def test_an_update_that_could_not_be_stored_is_not_acknowledged(runtime, world, monkeypatch):
    tried = threading.Event()

    def full_disk(*arguments):
        tried.set()
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorname = "SQLITE_FULL"
        raise error

    world.say("/查 东京")
    with monkeypatch.context() as patch, suppress(sqlite3.OperationalError), polling(runtime):
        patch.setattr(queue, "put", full_disk)
        until(tried.is_set)
    assert len(world.updates) == 1


def test_the_network_may_be_down_at_the_start_and_later(runtime, world, listen):
    world.fail("getMe", HANG_UP, times=2)
    world.fail("getUpdates", HANG_UP, times=2)
    world.say("/查 东京")
    listen()()
    assert len(asked(runtime)) == 1 and not faults.everything(runtime)


def test_a_refused_token_is_named(runtime, world, listen):
    world.telegram_status = 401
    listen()
    assert "TELEGRAM_BOT_TOKEN" in until(lambda: faults.get(runtime, "poller")).detail


def test_a_second_poller_stays_named_though_some_polls_succeed(runtime, world, listen):
    world.fail("getUpdates", CONFLICT)
    world.say("/查 东京")
    listen()()
    assert "second poller" in faults.get(runtime, "poller").detail


def test_a_webhook_is_removed_and_its_questions_kept(runtime, world, listen):
    world.webhook = "https://example.com/hook"
    world.say("/查 东京")
    listen()()
    assert len(asked(runtime)) == 1


def test_a_second_serve_waits_for_the_first_to_stop(runtime, make_runtime, world, listen, caplog):
    caplog.set_level("INFO", "gateway")
    first = make_runtime()
    first.locks.hold("polling")
    listen()
    until(lambda: "takes over" in caplog.text)
    assert not world.calls
    first.close()
    until(lambda: world.polls)


@pytest.mark.parametrize(
    "notice",
    [
        {"chat_id": FAMILY, "migrate_to_chat_id": SUPERGROUP},
        {"chat_id": SUPERGROUP, "migrate_from_chat_id": FAMILY},
    ],
)
def test_a_supergroup_inherits_access(runtime, world, settle, notice):
    world.say(None, **notice)
    world.say("/查 东京", chat_id=SUPERGROUP)
    settle()
    assert [request.chat for request in asked(runtime)] == [str(SUPERGROUP)] == [chats.family(runtime)]


def test_removing_the_bot_tells_the_owner_and_adding_it_resumes(runtime, world, settle):
    for chat in (FAMILY, FAMILY, -AUNT):
        membership(world, chat, "left")
    settle()
    assert [m["chat"] for m in world.showing("Family")] == [OWNER] and chats.removed_bot(runtime, str(FAMILY))
    membership(world, FAMILY, "member")
    settle()
    assert not chats.removed_bot(runtime, str(FAMILY))


def test_a_code_admits_one_chat_once_and_is_never_stored(runtime, tell):
    code = re.search(r"start=(\w+)", tell("/invite", OWNER))[1]
    assert "欢迎" in tell(f"/start {code.lower()}", AUNT)
    assert "不对" in tell(f"/join@family_bot {code}", AUNT, -AUNT)
    assert chats.admitted(runtime) == [str(AUNT)] and str(AUNT) not in members.owners(runtime)
    assert code.encode() not in stored(runtime)


def test_only_an_owner_in_private_changes_access(runtime, tell):
    for command in ("/invite owner", "/access", f"/revoke {OWNER}"):
        assert "只有管理员" in tell(command, MEMBER)
        assert "私聊" in tell(command, OWNER, FAMILY)
    code = re.search(r"start=(\w+)", tell("/invite owner", OWNER))[1]
    tell(f"/join {code}", AUNT)
    assert members.owners(runtime) == [str(OWNER), str(AUNT)]


def test_guessing_is_cut_off_before_it_can_succeed(runtime, world, settle):
    code = invites.issue(runtime)
    for guess in (*"ABCDE", code):
        world.say(f"/join {guess}", chat_id=AUNT, user=AUNT)
    settle()
    assert not chats.admitted(runtime)


def test_revoking_ends_a_chats_access_role_and_jobs(runtime, world, tell, settle):
    tell(f"/join {invites.issue(runtime, owner=True)}", AUNT)
    jobs.add(runtime, Request(text="weather", chat=str(AUNT)), cron="0 9 * * *")
    assert f"User{AUNT} ({AUNT}) · 管理员 · /revoke {AUNT}" in tell("/access", OWNER)
    assert "TELEGRAM_CHAT_ID" in tell(f"/revoke {FAMILY}", OWNER)
    assert "已取消" in tell(f"/revoke {AUNT}", OWNER)
    world.say("still here?", chat_id=AUNT, user=AUNT)
    settle()
    assert not asked(runtime) and not jobs.active(runtime) and members.owners(runtime) == [str(OWNER)]


def test_a_group_member_gets_private_alerts_without_being_admitted(runtime, world, tell, settle):
    assert "press Start" in tell("/alerts en", AUNT, FAMILY)
    assert buttons(world.sent[-1])["Open private chat"]["url"].endswith("family_bot?start=alerts")
    chats.set_removed_bot(runtime, str(AUNT), removed=True)  # an alert came before she pressed it
    assert "in English" in tell("/start alerts", AUNT)
    assert members.get(runtime, str(AUNT)).alerts == "en" and not chats.is_allowed(runtime, str(AUNT))
    assert "only send alerts here" in tell("Singapore to Perth 13 Mar", AUNT) and not world.searches
    assert "No more" in tell("/alerts off", AUNT)
    assert "中文" in tell("/alerts zh", AUNT)
    world.say(None, left_chat_member={"id": AUNT, "is_bot": False, "first_name": "A"})
    settle()
    assert members.get(runtime, str(AUNT)).alerts is None


def test_an_outsider_gets_no_alerts(runtime, world, settle):
    world.membership = lambda user: {
        "status": "left",
        "user": {"id": user, "is_bot": False, "first_name": "A"},
    }
    world.say("/alerts en", chat_id=AUNT, user=AUNT)
    settle()
    assert calls(world, "getChatMember") and not members.everyone(runtime) and not world.sent
