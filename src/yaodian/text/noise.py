"""What is in a document but not of it: links, handles, emoticons, by-lines and disclaimers.

A rule is tried only where one of its cues stands, and looks a bounded way back. Its repeats are
bounded or possessive, so the time is linear. Patterns see folded text: `(`, `:` and `,` stand for
their full-width forms too.
"""

import re
from typing import NamedTuple


class Rule(NamedTuple):
    cues: tuple[str, ...]
    pattern: re.Pattern[str]
    look_back: int
    look_ahead: int
    reads_case: bool


def _rule(
    cues: str, pattern: str, look_back: int = 0, look_ahead: int = 80, reads_case: bool = False
) -> Rule:
    compiled = re.compile(pattern, re.MULTILINE)
    return Rule(tuple(cues.split("|")), compiled, look_back, look_ahead, reads_case)


_HAN = "[\u3400-\u9fff]"
# Punctuation belongs to a link only when more of the link follows it.
_PATH = (
    r"(?:_\([a-z0-9_]{1,40}\)|[a-z0-9_/=%&~+-]|[.?#:@!*$]{1,3}(?=[a-z0-9_/%-])|,(?=[0-9-])"
    # These also part a link from the text after it, so more of a path or a query must follow.
    r"|[,;|](?=[a-z0-9_,|-]{1,40}[=&/])|\[[a-z0-9_]{0,40}\](?=[=&\[]))*+"
)
_LINK_CHARS = 10_000
_DOMAINS = "com|cn|org|net|gov|edu|io|ly|co|me|be|tv|hk|tw|uk"

_EMOTICONS = (
    "微笑|可爱|太开心|鼓掌|嘻嘻|哈哈|笑cry|笑哭|挤眼|馋嘴|黑线|汗|挖鼻|哼|怒|委屈|可怜|失望|悲伤|泪|"
    "允悲|苦涩|害羞|污|爱你|亲亲|抱一抱|抱抱|色|舔屏|憧憬|哇|阴险|坏笑|笑而不语|偷笑|酷|并不简单|"
    "思考|疑问|费解|晕|衰|骷髅|嘘|闭嘴|傻眼|裂开|感冒|吃惊|吐|生病|拜拜|鄙视|白眼|左哼哼|右哼哼|"
    "抓狂|怒骂|打脸|顶|互粉|钱|哈欠|困|睡|酸|吃瓜|摊手|跪了|二哈|喵喵|doge|狗头|心|伤心|鲜花|玫瑰|"
    "握手|赞|good|ok|no|弱|强|耶|拳头|加油|来|作揖|haha|awsl|围观|威武|给力|话筒|蜡烛|蛋糕|礼物|"
    "太阳|月亮|微风|下雨|飞机|干杯|音乐|照相机|星星|浮云|打call|送花花|彩虹屁|中国赞|求饶|羞嗒嗒|"
    "好喜欢|好爱哦|赞啊|笑哈哈|偷乐|泪流满面|捂脸|呲牙|流泪|大哭|爱心|比心|合十|庆祝|奋斗|发怒|"
    "惊讶|尴尬|调皮|机智|旺柴|破涕为笑|图片|视频|图库|组图|资料|表情|链接|超话|"
    "撇嘴|发呆|得意|难过|囧|愉快|傲慢|惊恐|憨笑|咒骂|敲打|再见|擦汗|抠鼻|嘿哈|奸笑|皱眉|苦笑|无语|"
    "汗颜|天啊|社会社会|好的|让我看看|叹气|拥抱|胜利|抱拳|红包|烟花|爆竹|心碎|凋谢|"
    "smile|grin|sob|facepalm|chuckle|thumbsup|rose|heart"
)
_ROLES = "记者|通讯员|实习生|责编|编辑|主编|作者|校对|审核|审校|监制|摄影|撰文|编译|采写"
_CREDIT_STARTS = r"(?<![^\s()\[【】。!?|/])"
_CREDIT_ENDS = r"(?=[\s)\]】|/]|。\n)"
_SENTENCE_STARTS = r"(?<![^\s。】)])"
# 腾讯, 快讯 and the like are words, and do not close the name of a paper.
_WORDS_IN_XUN = "腾通资喜电音简闻视传审刑立和快警死短佳侦提问"
_PERSON = f"{_HAN}{{2,4}}"
_CLAUSE = r"[^\s,。;!?]"
_ENGLISH_NAME = r"[A-Z][\w.'’-]{0,20}(?: [A-Z][\w.'’-]{0,20}){1,3}"
_AGENCIES = "Reuters|AP|AFP|Xinhua|CNN|Bloomberg|UPI"
# LEEDS, England, March 5
_DATELINE = r"[A-Z][A-Z .,/'-]{2,30}(?:(?<=, )[A-Z][A-Za-z.]{1,12},? ){0,2}(?:[0-9]{1,2} )?"
# A year, then the owner: words with capitals, or one Chinese name. What runs on after that is text.
_YEAR_AND_OWNER = (
    r"\d{4}(?:[-–]\d{4})?,?"
    rf"(?:(?:(?: (?:by|of|and|the|&))? [A-Z][\w&'’-]{{0,20}}){{1,6}}| ?{_HAN}{{2,20}}+(?![\w，,]))"
)
_STAFF = "Additional reporting|Reporting|Writing|Editing"
_HTML_TAGS = "a|b|i|p|br|div|span|img|em|strong|font|li|ul|h[1-6]"


def _each(template: str, choices: str) -> str:
    return "|".join(template.replace("{}", choice.lower()) for choice in choices.split("|"))


_LINKS = (
    _rule("://", rf"(?:https?|ftps?|file)://{_PATH}", 5, _LINK_CHARS),
    _rule("www.", rf"(?<![a-z])www\.(?=[a-z0-9]){_PATH}", 0, _LINK_CHARS),
    _rule(
        _each(".{}/", _DOMAINS),
        rf"(?<![a-z0-9.-])[a-z0-9.-]{{1,50}}\.(?:{_DOMAINS})/"
        # This spares ASP.NET/PHP, whose "path" is one more short name.
        rf"(?!(?<=\.net/)[a-z#+]{{1,4}}(?![a-z0-9/])){_PATH}",
        50,
        _LINK_CHARS,
    ),
    _rule("网页链接", "(?:(?<![a-z])o)?网页链接", 1),
    _rule(
        "@",
        r"(?<![a-z0-9._+-])[a-z0-9._+-]{1,40}@(?:[a-z0-9-]{1,40}\.){1,5}[a-z]{2,20}"
        # Weibo ends a handle with a space or a colon. Without one, a long run is running text.
        r"|(?<![a-z0-9])@(?:[\w·-]{1,20}+(?=[ :@)])|[\w·-]{1,8}+(?!\w)|[a-z0-9_]{1,30}+)",
        40,
    ),
)
_MARKUP = (
    _rule(
        "[",
        rf"\[(?:{_EMOTICONS})\]"
        # An unlisted one is known by its place: no text runs on from it, as from [华为]发布.
        rf"|\[(?=[a-z]{{0,4}}{_HAN})\w{{1,7}}\](?=[\s\[,。!?#@])",
    ),
    # What Weibo writes for a repost with no comment.
    _rule("转发微博", r"^转发微博[。.]?(?=\s*?(?:\n|//))"),
    _rule("<", rf"</?(?:{_HTML_TAGS})(?: [a-z-]{{1,20}}=[^<>\n]{{0,500}}| )?/?>", 0, 530),
    _rule("&", r"&(?:nbsp|quot|amp|lt|gt|[lr][sd]quo|[mn]dash|hellip|#[0-9]{2,5});"),
)
_BYLINES = (
    _rule("本报讯", rf"本报讯(?!息)(?:记者{_HAN}{{2,3}}报道)?"),
    _rule(
        "讯 |讯(|讯:",
        rf"{_SENTENCE_STARTS}\w{{2,12}}(?:[报网社]快|(?<![{_WORDS_IN_XUN}]))讯(?=[ (:])",
        12,
    ),
    _rule("日电|日专电", rf"{_SENTENCE_STARTS}\w{{2,16}}月\w{{1,3}}日专?电(?=[\s(,:])", 20),
    _rule("原标题", "原标题 ?:"),
    _rule(
        "记者|通讯员",
        r"[(\[【][\w/ ]{0,12}(?:记者|通讯员)"
        r"(?![会节证站们注按问观手调被遭遇受失了在的是因已采提发获])"
        # Names, in short runs; a longer run is a sentence about a reporter.
        r"(?:[/:、 ]{0,2}[\w·]{2,5}+(?![\w·])){1,8}[)\]】]",
        14,
    ),
    # The form that Taiwan's papers use: (某某社记者张三台北5日电)
    _rule(
        "记者",
        r"[(\[【〔]\w{0,8}记者[\w、]{2,20}(?:[0-9]日专?电|/\w{2,6}报[导道])[)\]】〕]",
        9,
    ),
    _rule(
        _each("{}:|{}/|{}丨", _ROLES),
        # 记者: opens a question in an interview, which is real text.
        rf"{_CREDIT_STARTS}(?:本文|责任|值班|实习|执行)?(?:{_ROLES})(?<!记者)[:/丨] ?"
        rf"(?:{_PERSON}(?:[_ ]?[a-z]{{2,4}}[0-9]{{3,5}})?|[a-z]\w{{1,15}})"
        rf"(?:(?:、{_PERSON}){{1,5}}|(?: {_PERSON}){{1,5}}(?=[)\n]))?{_CREDIT_ENDS}",
        4,
    ),
    _rule(
        _each("{} ", _ROLES),
        rf"{_CREDIT_STARTS}(?:\w{{1,10}}记者|(?:责任)?(?:{_ROLES}))"
        rf"(?:[ 、](?!{_ROLES}){_HAN}{{2,3}}){{1,4}}(?: ?报道| ?摄)?{_CREDIT_ENDS}",
        10,
    ),
    _rule("文/|图/|文丨|图丨", rf"{_CREDIT_STARTS}[文图][/丨] ?\w{{2,16}}{_CREDIT_ENDS}"),
    _rule(
        "来源:",
        rf"{_CREDIT_STARTS}(?:图片|数据|文章|本文|内容|资料|稿件|视频|素材)?"
        rf"来源: ?\[?[\w.·-]{{2,16}}{_CREDIT_ENDS}",
        2,
    ),
    _rule(
        "by ",
        rf"^(?:By|BY) {_ENGLISH_NAME}(?:(?:,| and| AND) {_ENGLISH_NAME}){{0,3}}"
        rf"(?:,? (?:{_AGENCIES}))?(?= {{0,9}}\r?\n| [|–—-] )",
        look_ahead=210,
        reads_case=True,
    ),
    _rule(_each("({} by ", _STAFF), rf"\((?:{_STAFF}) by [^()\n]{{1,200}}\)", 0, 230, True),
    _rule(
        _each("({})", _AGENCIES),
        rf"(?:^{_DATELINE})?\((?:{_AGENCIES})\)(?= ?[–—\n-])",
        60,
        reads_case=True,
    ),
)
_DISCLAIMERS = (
    _rule(
        "声明:|声明】|声明]",
        rf"{_CREDIT_STARTS}(?:(?:免责|版权)声明[:】\]]|(?:特别)?声明: ?(?=本文|以上))"
        r"[^\n]{0,300}",
        2,
        310,
    ),
    _rule(
        "转载请|得转载|止转载|勿转载|禁转载|版权归|不代表本|仅代表作者|如有侵权",
        rf"转载请注明{_CLAUSE}{{0,12}}|不代表本[网站报台](?!告){_CLAUSE}{{0,8}}"
        rf"|未经{_CLAUSE}{{0,10}}(?:许可|授权|允许),? ?(?:不得|禁止|请勿|严禁)转载"
        rf"|(?:本文|文章|图片|图文)?版权归原作者所有|如有侵权,?请{_CLAUSE}{{0,16}}"
        rf"|(?:本文|文章)?(?:内容|观点)?仅代表作者{_CLAUSE}{{0,8}}",
        20,
    ),
    _rule(
        "copyright",
        rf"^(?i:copyright (?:\(c\) ?)?)(?:{_YEAR_AND_OWNER}|\d{{4}}(?= ?[.\r\n]))",
        reads_case=True,
    ),
    _rule("©", rf"(?i:copyright ?)?© ?(?:{_YEAR_AND_OWNER}|\d{{4}})", 10, reads_case=True),
    _rule("rights reserved", "all rights reserved", 4),
    _rule("may not be published", r"this material may not be published[^\n.]{0,60}", 14),
)
RULES = _LINKS + _MARKUP + _BYLINES + _DISCLAIMERS
