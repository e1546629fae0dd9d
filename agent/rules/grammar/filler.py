"""Words that carry nothing a search needs, which tells them apart from words that were not understood."""

import re

CHINESE = (
    "帮忙|麻烦|请问|谢谢|你好|您好|不该|一下|现在|目前|最近|今天|多少钱?|什么|怎么样|怎样|如何|有没有|"
    "可以|能不能|打算|计划|准备|需要|希望|飞机票?|机票|航班|班机|票价|价格|价钱|便宜|划算|合适|比较|对比|"
    "哪个|哪里|哪边|哪天|时候|出发地?|目的地|起飞|回程|返程|去程|日期|时间|旅游|旅行|出差|度假|探亲|"
    "行李|托运|一起|如果|的话|或者|还是|然后|另外|其他|不变|一样|大概|应该|直接|重新|继续|不对|算了|"
    "之间|左右|试试|我们|咱们|他们|自己|降价|告诉|通知|提醒|"
    "[我你他她帮给替请想要查看找搜询问订买票的了吗呢吧啊呀哦嗯啦哈嘛喔那这就再也都还又先是有在从由到去飞"
    "往至回返来走坐搭乘和跟与或及改换成为按把最更点些好行对玩住待呆留带加多只才能会得下呗咧不别共个张趟]"
)
ENGLISH_WORDS = """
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
ENGLISH = frozenset(ENGLISH_WORDS.split())


def residue(text: str) -> list[str]:
    """The words of lower-case `text` that are neither filler nor numbers."""
    text = re.sub("¤[a-z]*" if text.isascii() else f"¤[a-z]*|{CHINESE}", " ", text)
    return [word for word in re.findall(r"[a-z][a-z']*|[^\W\da-z_]+", text) if word not in ENGLISH]
