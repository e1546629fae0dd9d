"""What the person wants: a fare, a watch, a change to the watches, or something else altogether."""

from agent.rules.grammar.draft import Command, CommandKind
from agent.rules.grammar.money import price_paid
from agent.rules.grammar.route import role
from agent.rules.grammar.sheet import Sheet
from data.places import Mention

TICKETS = (
    "机票|票价|航班|班机|单程|往返|来回|直飞|[务济等]舱",
    "flights?|(?:air)?fares?|(?:air|plane) tickets?|oneway|roundtrip|nonstop",
)
TRAVEL = "飞|票|多少钱|出发", "fly(?:ing)?|tickets?|how much|cheap(?:est|er)?"
# Subjects that are not fares unless tickets are named too, and subjects that never are.
OTHER_SUBJECTS = (
    "天气|气温|下雨|几度|冷不冷|热不热|酒店|住宿|民宿|签证|时差|几点了|现在几点|汇率|好玩|好吃|景点|攻略|美食|餐厅|多远|火车|高铁|大巴|巴士|开车|自驾|渡轮|船票|门票|打车|快递|新闻|股票|电影|穿什么",
    "weather|forecast|temperature|rain(?:ing)?|hotels?|visas?|time (?:zone|difference)|what time|exchange rate|things to do|restaurants?|how far|trains?|bus|ferry|driv(?:e|ing)|taxi|news|itinerary|movie",
)
NEVER_FARES = (
    "记住|记一下|忘掉|翻译|延误|晚点|值机|退票|改签|航站楼|登机|[飞要]多久|飞?几个?小时|行李额|提醒我(?=.{0,20}(?:买|订|带|去|交|吃|打|给|接))(?!.{0,20}(?:低于|降))",
    "remember|translate|delayed|online check[ -]?in|refund|terminal|boarding|how long|how many hours|baggage allowance|remind me(?! (?:if|when))",
)
WATCH = (
    "盯[着住紧]?|关注|监控|监测|留意|追踪|跟踪|蹲|看着点?|(?:降价?|便宜|跌)了?的?(?:时候|话)?就?(?:告诉|通知|提醒|叫|喊|跟我说)我?",
    "watch|track|monitor|keep (?:an eye|tabs)(?: on)?|(?:price )?alerts?|notify|(?:tell|ping|remind|text|message) me (?:if|when|once)|let (?:me|us) know (?:if|when|once)",
)
TELL = "告诉|通知|提醒|叫我|喊我|说1?一?声|跟我说|话我知", "tell|ping|let (?:me|us) know|message me"
WATCHING = "(?:盯|关注|监控|追踪|跟踪|留意)"
COMMANDS: dict[CommandKind, tuple[str, str]] = {
    "list": (
        f"{WATCHING}着?了?的?(?:都?有)?(?:哪些|什么|哪几|啥|几个|列表|清单)|(?:哪些|什么).{{0,4}}在{WATCHING}|(?:列出|我的|所有的?){WATCHING}",
        "what(?:'s| is| are| am)? (?:\\w+ ){0,3}(?:watching|tracking|watched|tracked)|(?:list|show)(?: \\w+){0,2} (?:watches|alerts)|my (?:watches|alerts)$|watch ?list",
    ),
    "bought": (
        "(?<!没)(?<!没有)[买订](?:好|到|完)?(?:机?票)?[了啦](?![吗没么])|已经?[买订]|已出票|出票了",
        "(?<!not )(?<!n't )(?<!you )(?:bought|booked|purchased)|got the tickets",
    ),
    "pause": (f"暂停|(?:先|暂时)(?:别|不用?要?)再?{WATCHING}", "pause|snooze"),
    "resume": (
        f"恢复|(?:继续|接着|重新){WATCHING}",
        "resume|unpause|(?:start|keep) (?:watching|tracking)(?=.* again)",
    ),
    "stop": (
        f"(?:不用|不要|别|不必|不需要|停止|取消|删除|删掉|不)再?(?:帮我|继续)?{WATCHING}|(?:取消|删除|删掉|停掉).{{0,8}}{WATCHING}|{WATCHING}(?:取消|删|停)",
        "(?:stop|quit|no need to|don'?t) (?:watch|track|monitor)(?:ing)?|unwatch|(?:stop|cancel|remove|delete) (?:\\S+ ){0,3}(?:watch(?:es)?|alerts?)",
    ),
}


def is_other_subject(sheet: Sheet) -> bool:
    priced = sheet.find(
        zh=r"多少钱|票价|低于|降|单程|往返|以[下内]",
        en="how much|fares?|prices?|oneway|roundtrip|under|below",
    )
    return bool(
        (sheet.find(*NEVER_FARES) and not (priced and sheet.find(*TICKETS) or priced and sheet.find(*TELL)))
        or (sheet.find(*OTHER_SUBJECTS) and not sheet.find(*TICKETS))
    )


def take_watch(sheet: Sheet, *, has_target: bool) -> bool:
    watch = bool(sheet.take(*WATCH))
    return (has_target and bool(sheet.take(*TELL))) or watch


def command_kind(sheet: Sheet) -> CommandKind | None:
    """The command that the text gives, whose words are then crossed out."""
    return next((kind for kind, words in COMMANDS.items() if sheet.take(*words)), None)


def command(kind: CommandKind, sheet: Sheet) -> Command:
    """`sheet` has its places marked. Of 新加坡到珀斯 only 珀斯 is kept, as every watch may share the origin."""
    stops = sheet.marks(Mention)
    kept = [stop for stop in stops if role(stop) != "origin"] or stops
    airports = tuple(code for stop in kept for place in stop.value.places for code in place.airports)
    return Command(kind, airports, price_paid(sheet) if kind == "bought" else None)
