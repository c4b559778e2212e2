"""Build the dictionary: jieba's words, current terms, and names and IDFs from the training text."""

import math
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jieba.finalseg import emit_P, start_P, trans_P

from training.corpora import CHINESE, ENGLISH, train_splits
from training.retagging import retag
from yaodian.batching import batches
from yaodian.document import Document
from yaodian.modelfile import save_model
from yaodian.text import clean, fold, tags
from yaodian.text.analyzer import find_words
from yaodian.text.lexicon import FIRST_HAN, HAN_COUNT, LEXICON_FILE, STEP, unpack_lexicon
from yaodian.text.trie import build_trie

WORD_LISTS = Path(__file__).parent / "wordlists"
JIEBA_TAGS = {
    tags.PERSON: "nr nrfg nrt",
    tags.PLACE: "ns",
    tags.ORGANISATION: "nt",
    tags.NAME: "nz j",
    tags.NOUN: "n ng g",
    tags.VERBAL_NOUN: "vn an l",
    tags.ADJECTIVE: "a ad ag b z",
    tags.VERB: "v vg vq vi vd",
    tags.IDIOM: "i",
    tags.ADVERB: "d dg df f s",
    tags.TIME: "t tg",
    tags.PRONOUN: "r rr rg rz",
    tags.PREPOSITION: "p c",
    tags.PARTICLE: "u ul uv ud uj uz ug y e o k h",
    tags.MEASURE: "m mq q mg",
    tags.NEW_WORD: "zg x",
}
TAG_OF = {name: tag for tag, names in JIEBA_TAGS.items() for name in names.split()}
# High enough to beat the old words that they overlap: 区块链/元宇宙, not 区块/链元/宇宙.
CURRENT_TERM_COUNT = 300
STOP_WORD_COUNT = 300
# An unknown word enters the dictionary once this many documents have it.
LEAST_DOCUMENTS = 3
# How many documents jieba's counts are worth, where the training text has seen little of a word.
COUNTS_PER_DOCUMENT = 40
# jieba's model glues these to their neighbours: 他来, 称梅西.
NEVER_IN_NEW_WORDS = (
    "的了是在与及或而且但也都就又还很更最不没把被让给对从将这我你他她它们吗呢吧说称等已却并仍"
    "嘅咗喺唔佢哋啲"
)
FOREIGN_CHARACTERS = (
    "阿埃艾爱安昂敖奥澳巴芭拜班邦保堡鲍贝本比毕彼别波玻博勃伯泊卜布采策查柴彻茨慈达戴代丹当道德登邓迪狄蒂"
    "帝蒂丁东杜敦顿多厄恩尔耳法凡范菲费芬芙弗佛夫福富盖甘冈戈哥格葛根贡古圭瓜哈海罕汉翰豪赫黑亨洪胡华怀霍"
    "基吉季加贾嘉伽杰捷金居喀卡凯坎康考柯科可克肯孔库夸奎昆拉腊莱赖兰朗劳勒乐雷蕾黎里莉丽利理历廉良列烈林"
    "琳隆卢鲁路伦仑罗洛萝律马玛迈麦曼芒茅梅门蒙孟米密敏明缪莫摩默姆穆慕木娜纳那乃奈南内嫩尼妮涅宁纽农努诺"
    "欧帕派潘庞培佩彭蓬皮匹平珀泼普浦奇齐契恰乔切钦琴琼丘邱屈让热瑞芮若撒萨塞赛桑瑟森莎沙珊尚绍舍申什圣施"
    "诗史士舒丝斯司松苏索塔泰坦汤唐陶特滕提汀廷通图土托陀瓦万旺威韦维魏温文翁沃乌伍武西希锡夏肖谢歇辛欣休"
    "修逊雅亚延扬耶叶伊依易因英尤于雨约宰赞泽曾扎詹哲珍芝治朱卓兹孜祖佐"
)
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤"
    "常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申欧耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季"
    "裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦"
    "戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝萧傅阎"
)


class Entry(NamedTuple):
    count: int
    tag: int


def listed_lines(name: str) -> Iterator[list[str]]:
    for line in (WORD_LISTS / name).read_text("utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            yield fold(line).split()


def listed_entries(stop_words: set[str]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for line in fold((files("jieba") / "dict.txt").read_text("utf-8")).splitlines():
        word, count, tag = line.split()
        # Folding makes twins of some words; the commoner one keeps its count and tag.
        if not word.isascii():
            entries[word] = max(entries.get(word, Entry(0, 0)), Entry(int(count), TAG_OF[tag]))
    for word, tag in listed_lines("current-terms.txt"):
        count = max(entries.get(word, Entry(0, 0)).count, CURRENT_TERM_COUNT)
        entries[word] = Entry(count, TAG_OF[tag])
    for word in sorted(stop_words):
        count, tag = entries.get(word, Entry(0, tags.PARTICLE))
        entries[word] = Entry(max(count, STOP_WORD_COUNT), tag)
    return entries


def character_model() -> dict[str, np.ndarray]:
    never = -1e9
    emission = np.full((HAN_COUNT, 4), -18.0, np.float32)
    for column, state in enumerate("BMES"):
        for char, score in emit_P[state].items():
            if 0 <= ord(char) - FIRST_HAN < HAN_COUNT:
                emission[ord(char) - FIRST_HAN, column] = score
    for char in NEVER_IN_NEW_WORDS:
        emission[ord(char) - FIRST_HAN, :3] -= 12
    block = np.arange(HAN_COUNT) + FIRST_HAN
    return {
        "emission": emission,
        "transition": np.array(
            [[trans_P[one].get(other, never) for other in "BMES"] for one in "BMES"], np.float32
        ),
        "initial": np.array([max(start_P[state], never) for state in "BMES"], np.float32),
        "foreign": np.isin(block, list(map(ord, FOREIGN_CHARACTERS))),
        "surname": np.isin(block, list(map(ord, SURNAMES))),
    }


def pack(entries: dict[str, Entry], idf: dict[str, float], stop_words: set[str]) -> dict:
    # Common words first: their rows share cache lines, and they get the best slots.
    words = sorted(entries, key=lambda word: (-entries[word].count.bit_length(), word))
    total = sum(entry.count for entry in entries.values())
    rows = [*map(entries.get, words), Entry(1, tags.NEW_WORD)]
    unseen = max(idf.values(), default=0)

    def in_steps(values: list[float]) -> np.ndarray:
        return np.round(np.array(values) / STEP).astype(np.uint8)

    return {
        "words": np.frombuffer("".join(f"{w}\n" for w in words).encode("utf-16-le"), np.uint8),
        "cost": in_steps([math.log(total / row.count) for row in rows]),
        "tag": np.array([row.tag for row in rows], np.uint8),
        "idf": in_steps([*(idf.get(word, unseen) for word in words), unseen]),
        "stop": np.array([*(word in stop_words for word in words), False]),
        **character_model(),
    }


class Corpus(NamedTuple):
    """Segmented text. Words are numbered from the commonest down."""

    word: np.ndarray  # for each token
    token_tag: np.ndarray
    spelling: list[str]  # for each word: as the dictionary has it, or else as first seen
    tag: list[int]
    documents_with: list[int]


def segment(documents: list[Document], entries: dict[str, Entry], stop_words: set[str]) -> Corpus:
    lexicon = unpack_lexicon(pack(entries, {}, stop_words))
    no_user_words, _ = build_trie([])
    spelling_of = dict(zip(build_trie(list(entries))[1].key.tolist(), entries, strict=True))
    keys, token_tags, sizes = [], [], []
    for batch in batches(documents):
        text = clean(batch)
        tokens = find_words(text.chars, text.kinds, lexicon, no_user_words)
        keys.append(tokens.key.copy())
        token_tags.append(tokens.tag.copy())
        sizes.append(np.diff(tokens.start.searchsorted(text.doc_start)))
        words = np.flatnonzero((tokens.tag < tags.NUMBER) & (tokens.tag != tags.WORK))
        distinct, first = np.unique(tokens.key[words], return_index=True)
        for key, at in zip(distinct.tolist(), words[first].tolist(), strict=True):
            if key not in spelling_of:
                spelling_of[key] = fold(text.source[tokens.start[at] : tokens.end[at]])
    key, token_tag, size = map(np.concatenate, (keys, token_tags, sizes))
    distinct, first, word, uses = np.unique(key, True, True, True)
    order = np.argsort(-uses, kind="stable")
    word = np.argsort(order)[word]
    in_document = np.unique(word * len(size) + np.arange(len(size)).repeat(size)) // len(size)
    spelling = [spelling_of.get(key, "") for key in distinct[order].tolist()]
    return Corpus(
        word,
        token_tag,
        spelling,
        token_tag[first[order]].tolist(),
        np.bincount(in_document).tolist(),
    )


def learn_words(
    corpus: Corpus, documents: int, entries: dict[str, Entry], is_english: bool
) -> dict[str, float]:
    """Adds the corpus's own words to the entries, and returns the IDFs of one language."""
    found_in = {}
    for word, tag, count in zip(corpus.spelling, corpus.tag, corpus.documents_with, strict=True):
        found_in[word] = count
        if (
            word
            and word.isprintable()
            and word.isascii() == is_english
            and count >= LEAST_DOCUMENTS
        ):
            entries.setdefault(word, Entry(count, tag))
    idf = {}
    for word, entry in entries.items():
        if word.isascii() == is_english:
            count = max(
                found_in.get(word, 0), 0 if is_english else entry.count / COUNTS_PER_DOCUMENT
            )
            idf[word] = max(math.log(documents / (1 + count)), STEP)
    return idf


def main() -> None:
    stop_words = {word for line in listed_lines("stop-words.txt") for word in line}
    entries = listed_entries(stop_words)
    chinese, english = train_splits(CHINESE), train_splits(ENGLISH)
    corpus = segment(chinese, entries, stop_words)
    idf = learn_words(corpus, len(chinese), entries, is_english=False)
    vouched = stop_words | {word for word, _ in listed_lines("current-terms.txt")}
    doubtful = [w if w in idf and w not in vouched else "" for w in corpus.spelling]
    mended = retag(corpus.word, corpus.token_tag, doubtful)
    for word, tag in mended.items():
        entries[word] = entries[word]._replace(tag=tag)
    idf |= learn_words(
        segment(english, entries, stop_words), len(english), entries, is_english=True
    )
    save_model(LEXICON_FILE, "lexicon", 1, pack(entries, idf, stop_words), {})
    print(f"{len(entries):,} words")


if __name__ == "__main__":
    main()
