"""Which column holds which field of a `Document`."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from yaodian.errors import InputError, OptionError

SUMMARY_NAMES = "abstract 摘要 summary description desc 简介 簡介".split()
# These may hold a status or a kind, so they never stand in for an empty text.
_VAGUE_NAMES = ("article", "tweet", "post", "message")
# Each field's usual names, best first, as `plain_name` spells them.
_NAMES = {
    "id": "id 微博id noteid docid articleid postid tweetid 编号 編號",
    "title": "title 标题 標題 headline 题目 題目 题名 篇名 articletitle contenttitle subject",
    "text": "text 正文 微博正文 content 内容 內容 body fulltext 全文 文本 内文 內文 微博内容 "
    "正文内容 文本内容 博文 博文内容 wbtext article articlebody articletext articlecontent "
    "bodytext maintext 标题微博内容 正文摘要 tweet post message sentence "
    "评论内容 " + " ".join(SUMMARY_NAMES),
    "keywords": "yaodiankeywords keywords keyword 关键词 關鍵詞 关键字 關鍵字 keyphrases tags "
    "标签 標籤",
    "label": "yaodianlabel label 类别 類別 分类 分類 category class 类目 栏目 欄目 频道 頻道 "
    "section",
    "time": "time @timestamp 完整日期 fullcreatedat 发布时间 發布時間 發佈時間 "
    "createdatetime publishtime "
    "publishedat publishedtime published pubtime createdat createtime datetime timestamp 时间 時間 "
    "发表时间 發表時間 发文时间 创建时间 posttime date 日期 发布日期 發布日期 發佈日期 发表日期 "
    "pubdate publicationdate publishdate publisheddate datepublished timetext",
    "author": "author 作者 用户昵称 screenname nickname 昵称 暱稱 username 用户名 "
    "byline 博主 发布者 user 用户",
    "url": "url link 链接 連結 鏈接 网址 網址 原文链接 noteurl weibourl",
    "site": "site 网站 網站 站点 来源网站 来源 來源 source 媒体 媒體 媒体名称 publisher "
    "publication",
    "link_titles": "linktitles",
    "repost_of": "repostof retweetid 源微博id",
    "reposts": "reposts 转发数 轉發數 转发量 转发 repostscount retweetnum retweetcount retweets "
    "sharedcount shares forward",
    "comments": "comments 评论数 評論數 评论量 评论 commentscount commentcount commentnum comment "
    "replycount",
    "likes": "likes 点赞数 點讚數 点赞量 点赞 attitudescount upnum likedcount likecount like "
    "favoritecount",
    "event": "yaodianevent event 事件 eventid",
}
FIELDS = tuple(_NAMES)
_LONGEST_NAME_BYTES = 30
_FIELD_OF = {
    prefix + name: field
    for field, names in _NAMES.items()
    for name in names.split()
    for prefix in ("", "新闻", "新聞", "文章", "news")
}
_RANK = {name: rank for rank, name in enumerate(_FIELD_OF)}

# A Weibo crawler's export is known by columns that only it has.
_EXPORTS = (
    ("weibo-search", "bid 微博正文"),
    ("weiboSpider", "微博id 微博正文"),
    ("weiboSpider", "content upnum retweetnum"),
    ("weibo-crawler", "bid 正文"),
    ("weibo-crawler", "bid text attitudescount"),
    ("WeiboSpider", "mblogid content"),
    ("MediaCrawler", "noteid content"),
    ("browser scrape", "wbtext"),
)
# Names that mean something else in an export: the posting app, and a comment's own id.
_IN_EXPORTS = {"source": None, "commentid": "id"}


class MissingColumnError(InputError):
    """A table lacks a column that is needed. `columns` names those that it has."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


@dataclass(frozen=True, slots=True)
class Columns:
    """How a table's columns were understood."""

    fields: Mapping[str, str]  # A field of Document, and the column that it is read from.
    others: tuple[str, ...]  # The columns that are carried along in `extra`.
    export: str | None = None  # The Weibo crawler that wrote the table, if one did.
    spare_times: tuple[str, ...] = ()  # For rows whose time is empty, or lacks its day or hour.
    spare_texts: tuple[str, ...] = ()  # For rows whose text is empty.

    @property
    def has_text(self) -> bool:
        return "text" in self.fields or "title" in self.fields

    def rivals(self, field: str) -> list[str]:
        """The columns that are named like this field, but are not read as it."""
        return [name for name in self.others if _FIELD_OF.get(plain_name(name)) == field]


@lru_cache(maxsize=4096)
def plain_name(column: str) -> str:
    """A name without its case, width, spaces, punctuation or bracketed remark.

    An @ stays, because `@用户` lists the people whom a post mentions, not its author.
    """
    name = unicodedata.normalize("NFKC", column[:200]).casefold()
    return re.sub(r"(?<=.)\(.*\)|[^\w@]|_", "", name)


def check_fields(chosen: Mapping[str, str]) -> None:
    for field in chosen.keys() - FIELDS:
        raise OptionError(f"--column names no field {field!r}; use one of {', '.join(FIELDS)}")


def understand(names: Sequence[str], chosen: Mapping[str, str]) -> Columns:
    """Match columns to fields. `chosen` is the user's word; an empty name there means none."""
    plain = {name: plain_name(name) for name in names}
    present = set(plain.values())
    export = next((tool for tool, marks in _EXPORTS if present.issuperset(marks.split())), None)
    field_of = _FIELD_OF | _IN_EXPORTS if export else _FIELD_OF
    fields = {}
    for field, wanted in chosen.items():
        alike = (name for name in names if wanted and plain[name] == plain_name(wanted))
        if column := wanted if wanted in plain else next(alike, None):
            fields[field] = column
    spares: dict[str, list[str]] = {"time": [], "text": []}
    free = [name for name in names if name not in fields.values()]
    for name in sorted(free, key=lambda name: (_RANK.get(plain[name], -1), name not in FIELDS)):
        meant = field_of.get(plain[name])
        if meant is None or meant in chosen:
            continue
        is_spare = fields.setdefault(meant, name) != name and plain[name] not in _VAGUE_NAMES
        if is_spare and meant in spares:
            spares[meant].append(name)
    others = tuple(name for name in names if name not in fields.values())
    in_order = {field: fields[field] for field in FIELDS if field in fields}
    return Columns(in_order, others, export, tuple(spares["time"]), tuple(spares["text"]))


def missing_column(
    names: Sequence[str], chosen: Mapping[str, str], remedy: str = ""
) -> InputError | None:
    """Why documents cannot be read from these columns, if they cannot. `remedy` is for callers
    that have no --column option."""
    columns = understand(names, chosen)
    absent = [name for field, name in chosen.items() if name and field not in columns.fields]
    if columns.has_text and not absent:
        return None
    listed = ", ".join(repr(name[:30]) for name in names[:60]) or "none"
    if absent:
        return MissingColumnError(
            f"there is no column {absent[0]!r}; the columns are {listed}", names
        )
    remedy = remedy or f"name it with --column text=NAME{_by_number(names)}"
    return MissingColumnError(f"no text column among {listed}; {remedy}", names)


def _by_number(names: Sequence[str]) -> str:
    """A long first cell is more likely a text than a column's name."""
    sizes = [len(name.encode(errors="replace")) for name in names]
    if max(sizes, default=0) <= _LONGEST_NAME_BYTES:
        return ""
    return f", or if there is no header give --column text={sizes.index(max(sizes)) + 1}"
