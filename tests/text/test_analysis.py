import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import Document, OptionError
from yaodian.text import Analyzer, fold, tags

PIECES = [
    *"芯片发布的了北京大学马斯克體·《》【】#@[]()。，.,'’-+&/:%\n\r \t\u200b\u0301\ud800😀ﬁİß",
    *["AI", "GPT-4", "s", "C", "net", "http://", "www.", "记者 ", "编辑:", "37.5", "By ", "Dr"],
]
awkward_text = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=40)


def tokens(text, **options):
    analysis = Analyzer(**options).analyze([Document(text=text)])
    return [
        (analysis.text.source[start:end], key, tag, flags)
        for start, end, key, _, tag, flags in zip(*analysis.tokens, strict=True)
        if tag < tags.UNIT
    ]


def words(text, **options):
    return [token[0] for token in tokens(text, **options)]


def stopped(text, **options):
    return [word for word, _, _, flags in tokens(text, **options) if flags & tags.STOP]


def key(text, **options):
    (token,) = tokens(text, **options)
    return token[1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("区块链元宇宙碳中和", "区块链|元宇宙|碳中和"),
        ("大模型需要算力", "大模型|需要|算力"),
        ("用C++、C#和.NET写", "用|C++|C#|和|.NET|写"),
        ("AT&T bought Node.js", "AT&T|bought|Node.js"),
        ("Try GPT-4.Then stop", "Try|GPT-4|Then|stop"),
        ("a café in the U.S. isn’t O'Neil's", "a|café|in|the|U.S.|isn’t|O'Neil|'s"),
        ("埃隆·马斯克和卡玛拉·哈里斯", "埃隆·马斯克|和|卡玛拉·哈里斯"),
        ("J·K·罗琳来了", "J·K·罗琳|来|了"),
        ("克里斯蒂亚诺·罗纳尔多和梅西内马尔", "克里斯蒂亚诺·罗纳尔多|和|梅西|内马尔"),
        ("查理·芒格和大衛·貝克漢姆", "查理·芒格|和|大衛·貝克漢姆"),
        ("专访·马斯克", "专访|马斯克"),
        ("用C++20写H.264", "用|C++20|写|H.264"),
        ("It ended.20 left", "It|ended|20|left"),
        ("soft\u200b\u200dware\u200b\u200b kit", "soft\u200b\u200dware|kit"),
        ("时政·要闻", "时政|要闻"),
        ("读《我们的村庄2》", "读|我们的村庄2"),
        ("读《……》和《1984》", "读|和|1984"),
        ("#维生素C#有用", "维生素|C|有用"),
        ("Galaxy S10+ 和IP68+充电", "Galaxy|S10+|和|IP68|充电"),
        ("90后爱旅行", "90后|爱|旅行"),
        ("A股上涨", "A股|上涨"),
        ("芯\u200b片 soft\xadware", "芯\u200b片|soft\xadware"),
    ],
)
def test_words_and_names_stay_whole(text, expected):
    assert words(text) == expected.split("|")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("半導體", "半导体"),
        ("著名", "着名"),
        ("ＧＰＴ－４", "gpt4"),
        ("batteries", "Battery"),
        ("movies", "movie"),
        ("boxes", "box"),
        ("caches", "cache"),
        ("viruses", "virus"),
        ("GPUs", "GPU"),
        ("gpus", "GPUs"),
        ("taxis", "taxi"),
        ("Israelis", "Israeli"),
        ("menus", "menu"),
        ("ads", "ad"),
        ("gases", "gas"),
        ("lenses", "lens"),
        ("biases", "bias"),
        ("EVs", "EV"),
        ("芯\u200b片", "芯片"),
    ],
)
def test_variants_share_a_key(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("news", "new"),
        ("C++", "C"),
        ("class", "clas"),
        ("use", "us"),
        ("gas", "ga"),
        ("Julie", "July"),
        ("Marie", "Mary"),
        ("HTTPS", "HTTP"),
    ],
)
def test_different_words_do_not(one, other):
    assert key(one) != key(other)


def test_english_parts_of_speech():
    found = tokens("The city council quickly approved a large budget in Leeds.")
    assert [tags.TAG_NAMES[tag] for _, _, tag, _ in found] == (
        "particle noun noun adverb verb particle adjective noun preposition name".split()
    )


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("iPhone 15 Pro", "买IPHONE  15 pro吗", "买|IPHONE  15 pro|吗"),
        ("AR", "STARLINK和AR", "STARLINK|和|AR"),
        ("Yahoo! Japan", "at Yahoo! Japan", "at|Yahoo! Japan"),
        ("heat pump", "two heat pumps", "two|heat pumps"),
        ("云岫智算 20 nt", "雲岫智算上市", "雲岫智算|上市"),
        ("云岫智算 nt", "云岫智算上市", "云岫智算|上市"),
        ("river post nt", "the River Post", "the|River Post"),
        ("Mate 60", "等Mate 60", "等|Mate 60"),
        ("中国", "发展中国家", "发展中国家"),
        ("therapist", "the rapist", "the|rapist"),
    ],
)
def test_user_words(entry, text, expected):
    assert words(text, words=[entry]) == expected.split("|")


def test_stop_phrases_match_whole_words_in_any_case():
    options = {"stop": ["PRESS release", "的", "changes"], "default_stop": False}
    text = "Press Releases, a press, 目的, 红色的, change, changes"
    assert stopped(text, **options) == ["Press", "Releases", "的", "changes"]


def test_acronyms_are_not_stop_words():
    assert stopped("WHO told us that IT works") == ["told", "us", "that"]


def test_synonyms_share_a_key_within_one_analyzer_only():
    groups = ["北京大学，北大, PKU"]
    assert key("pku", synonyms=groups) == key("北大", synonyms=groups) == key("北京大学")
    assert key("北大") != key("北京大学")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"words": "芯片"}, "not one string"),
        ({"words": [3]}, "takes strings"),
        ({"stop": ["长" * 201]}, "limit is 200"),
        ({"synonyms": ["苹果,Apple", "水果,apple"]}, "listed under both"),
    ],
)
def test_bad_lists_are_refused(options, cause):
    with pytest.raises(OptionError, match=cause):
        Analyzer(**options)


def test_an_analyzer_survives_pickling():
    analyzer = pickle.loads(pickle.dumps(Analyzer(words=["云岫智算"])))
    assert tags.USER_WORD in analyzer.analyze([Document(text="云岫智算")]).tag


@given(awkward_text)
def test_folding_keeps_offsets_and_is_stable(text):
    assert len(fold(text)) == len(text)
    assert fold(fold(text)) == fold(text)


@given(st.lists(st.tuples(awkward_text, awkward_text), min_size=1, max_size=4), awkward_text)
def test_tokens_are_in_order_and_do_not_depend_on_the_batch(pairs, entry):
    analyzer = Analyzer(words=[entry], stop=[entry[:3]])
    documents = [Document(title=title, text=text) for title, text in pairs]
    whole = analyzer.analyze(documents)
    assert (whole.start < whole.end).all()
    assert (whole.end[:-1] <= whole.start[1:]).all()
    for number, document in enumerate(documents):
        alone = analyzer.analyze([document])
        own = slice(*whole.doc_token[number : number + 2])
        assert np.array_equal(whole.start[own] - whole.doc_start[number], alone.start)
        for column in ("key", "tag", "flags", "idf"):
            assert np.array_equal(getattr(whole, column)[own], getattr(alone, column))


def test_lists_typed_on_one_line():
    assert stopped("配件由台积电代工", stop=["配件，台积电"], default_stop=False) == [
        "配件",
        "台积电",
    ]
    assert stopped("the earth", stop=["Earth, Wind & Fire"], default_stop=False) == []
    assert words("砚舟云栖和岚图星河", words=["砚舟云栖、岚图星河、某物"])[::2] == [
        "砚舟云栖",
        "岚图星河",
    ]
    assert words("看你好，李焕英", words=["你好，李焕英"]) == ["看", "你好，李焕英"]


@pytest.mark.parametrize("group", ["人工智能；AI", "人工智能;AI", "#人工智能#,#AI"])
def test_synonyms_as_people_type_them(group):
    assert key("AI", synonyms=[group]) == key("人工智能", synonyms=[group])


def test_an_invisible_entry_joins_no_groups():
    groups = ["\u200b,湿地", "\u200b,候鸟"]
    assert key("湿地", synonyms=groups) != key("候鸟", synonyms=groups)
