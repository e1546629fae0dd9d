"""Words that carry nothing a search needs, which tells them apart from words that were not understood.

Filler is what any request for a fare is made of. Remarks may stand in a request without changing it, but a
text made of them is about something else. A word on neither list gets a question, so list no word that could
change who flies, where or when, unless a reader looks for it.
"""

import re

from agent.rules.grammar.sheet import Sheet

FILLER_ZH = """
帮忙 麻烦 请问 谢谢 你好 您好 不该 一下 现在 目前 最近 今天 多少 多少钱 什么 怎么样 怎样 如何 有没有 可以 能不能
打算 计划 准备 需要 希望 飞机 飞机票 机票 航班 班机 票价 价格 价钱 便宜 划算 合适 比较 对比 哪个 哪里 哪边 哪天
时候 出发 出发地 目的地 起飞 回程 返程 去程 日期 时间 旅游 旅行 出差 度假 探亲 行李 托运 一起 如果 的话 或者
还是 然后 另外 其他 不变 一样 大概 应该 直接 重新 继续 不对 算了 之间 左右 试试 我们 咱们 他们 自己 降价 告诉
通知 提醒
我 你 他 她 帮 给 替 请 想 要 查 看 找 搜 询 问 订 买 票 的 了 吗 呢 吧 啊 呀 哦 嗯 啦 哈 嘛 喔 那 这 就 再 也 都
还 又 先 是 有 在 从 由 到 去 飞 往 至 回 返 来 走 坐 搭 乘 和 跟 与 或 及 改 换 成 为 按 把 最 更 点 些 好 行 对
玩 住 待 呆 留 带 加 多 只 才 能 会 得 下 呗 咧 不 别 共 个 张 趟
"""
FILLER_EN = """
a about actually add again ah air airfare airfares all also am an and any anything are around as at back be
best between book booking but buy by can change cheap cheaper cheapest check class come coming compare cost
costs could date dates day deal deals depart departing departure do does eh fare fares find flight flights
fly flying for from get give go going good got hello help hey hi holiday how i i'd i'll i'm if in instead
into is it it's just kindly know la lah leave leaving leh let let's like look looking lor make me meh much
my need no now of ok okay on only options or our out plan planning plane please pls plz price prices quote
return returning same search see should show so some stay staying switch tell than thank thanks that the
them then there this thx ticket tickets time to too travel traveling travelling trip try us vacation visit
vs wanna want wants way we we'd we're what what's whats when which will with would yes you
"""
REMARKS_ZH = {
    "manners": """
        哈喽 嗨 喂 哎 唉 呃 额 诶 欸 噢 哟 耶 啰 咯 喽 哇 咩 咁 嘞 喇 啫 㗎 噶 嘢 呐 滴 亲 您 俺 劳驾 拜托 辛苦 多谢
        感谢 感恩 谢 打扰 不好意思 请教 帮手 小助手 助手 机器人 管家 收到 知道 觉得 其实 顺便 本来 原本 决定 确定 考虑
        可能 或许 估计 大约 差不多 因为 所以 但 但是 不过 而且 已经 已 正好 刚好 赶紧 赶快 急 着急 紧急 尽快 马上
        瞧 瞅 让 叫 说 用 着 过 出 一 得闲 有空 即 系 同 俾 畀 哋 啲 啥 咋 可否 能否 是否 有无 有冇 没 没有
    """,
    "shopping": """
        贵 太贵 平 实惠 优惠 特价 折扣 打折 促销 低价 最低 最低价 低 价 价位 报价 行情 走势 趋势 涨 降 跌 性价比
        省钱 钱 几多 几钱 费用 花费 预算 总共 总价 合计 含税 税 预订 预定 订购 购买 订位 定 抢 入手 下手 值得 推荐 建议
        选择 选 挑 方案 信息 资讯 情况 结果 查询 搜索 搜寻 检索 余票 座位 位子 位置 机位 舱位 舱 航线 航空 航空公司 公司
        哪 哪家 哪些 哪班 班 班次 行程 差 就差 等等 比 各 分别 每人 每个人 人均 越 早点 早些 号 份
    """,
    "travelling": """
        前往 抵达 到达 启程 动身 出行 出游 出门 出国 回国 回家 老家 家里 家乡 回乡 返乡 返台 回台 返港 回港 返新 回新
        乘坐 搭乘 机 机场 含 包含 包括 件 箱 箱子 行李箱 手提 随身 寄舱 额度 靠窗 靠过道 走道 餐 飞机餐 停留 逗留 游
        游玩 逛 自由行 购物 滑雪 潜水 赏樱 看樱花 观光 散心 休假 放假 商务 公干 办事 开会 会议 谈 工作 上班 上学 读书
        留学 参加 婚礼 喜酒 毕业典礼 演唱会 比赛 看病 看望 探望 拜年 扫墓 团圆 过节 生日 庆祝 亲戚 接 陪 酒店 住宿
        签证 护照 办 弄 搞定
    """,
    # Readers act on these without crossing them out.
    "cues": """
        那天 当天 当日 那日 期间 之内 以内 任意 任意天 任何 任何天 随便 随时 哪日 边日 边天 均可 皆可 均 里 内 中 间
        无所谓 没关系 没问题 不限 不重要 不强求 不一定 一定 必须 务必 非 只要 要求 限 必 需 无需 介意 在乎 与否 即可
        就行 为止 其中 一共 同行 人在 前后 附近 嚟紧
    """,
}
REMARKS_EN = {
    "manners": """
        aiya aiyah aiyo alamak already anot appreciate asap bro boss cheers dear er erm folks guys hmm hor
        i've id im ive liao loh mah maybe mate oh oi perhaps possible possibly pse quick quickly
        really right sia sir sis sorry tks thinking thnx tq ty u uh um ur urgent urgently wah walao well wondering
        yeah yo your able been being did doing gonna gotta had has have having he her here him his hoping its may
        might she take taking their these they thing those was we'll we've were where who hope love wish keen
        interested needs needed trying something very still because since nice great lovely man ma
    """,
    "shopping": """
        affordable airline airlines availability available bargain budget carrier checking current currently
        details discount drop drops dropped each economical expensive fall falls finding goes info information list
        low lower lowest offer offers option pricey pricing promo promos rate rates reasonable recommend reserve
        route routes searching seat seats suggest tix tkt tkts total value wait worth booked up flt flts dep
        itinerary pull grab sort
    """,
    "travelling": """
        airport aisle allowance arrive arriving bag baggage bags bound cabin carry checked hand head heading home
        hop included including incl inbound journey luggage meal meals off outbound over ret starting suitcase
        suitcases window along business concert conference getaway graduation hotel meeting sea shopping ski skiing
        sun visa visiting wedding work attend attending departs leaves flies returns spend spending run
    """,
    "cues": """
        anytime anyday sometime whichever whenever flexible either until till til through thru during within
        not don't dont doesn't doesnt isn't needn't care matter mind must necessary necessarily required
        plus fine works night destination origin live based
    """,
}
ENGLISH = frozenset(FILLER_EN.split())
FILLER = ENGLISH | frozenset(FILLER_ZH.split())
HARMLESS = FILLER | frozenset(" ".join([*REMARKS_ZH.values(), *REMARKS_EN.values()]).split())
LONGEST_WORD = 4  # in Chinese characters
RUN = r"(?<![¤a-z])[a-z][a-z']*|[^\W\da-z_]+"  # an English word that is no currency tag, or a stretch of Chinese


def unknown_words(run: str, known: frozenset[str]) -> list[str]:
    """What is left of a run when the known words are taken out, longest first."""
    if run.isascii():
        return [] if run in known else [run]
    left, position = "", 0
    while position < len(run):
        size = next((n for n in range(LONGEST_WORD, 0, -1) if run[position : position + n] in known), 0)
        left += " " if size else run[position]
        position += size or 1
    return left.split()


def residue(text: str) -> list[str]:
    """The words of lower-case `text` that are neither filler nor numbers."""
    return [word for run in re.findall(RUN, text) for word in unknown_words(run, FILLER)]


def puzzling(sheet: Sheet) -> str:
    """The first words left on the sheet that might matter, as they were typed."""
    runs = (run for run in re.finditer(RUN, sheet.lower) if unknown_words(run[0], HARMLESS))
    return next((sheet.text[run.start() : run.end()] for run in runs), "")
