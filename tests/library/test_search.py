import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import Document, Library, LimitError, OptionError
from yaodian.pipeline import Settings

TEXTS = {
    "simplified": "这家工厂生产的芯片组已经装进手机。",
    "traditional": "這款電腦的軟體由臺灣團隊開發，採用國產芯片。",
    "apart": "换了新的笔芯，片刻就写完了。",
    "english": "The café was running tests of new batteries in C++ on an iPhone15.",
    "mixed": "Ａ股今天上涨，GPT-4 概念领涨，猫也很开心。",
    "hidden": "量\u200b子通信 and new tools",
    "japanese": "新しいスマートフォンを発表した",
}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("search") / "small.db", create=True) as library:
        library.add(Document(id=id, text=text) for id, text in TEXTS.items())
        yield library


def ids(hits):
    return [hit.id for hit in hits]


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("芯片", {"simplified": "芯片", "traditional": "芯片"}),
        ("电脑", {"traditional": "電腦"}),
        ("手機", {"simplified": "手机"}),
        ("猫", {"mixed": "猫"}),
        ("机", {"simplified": "机"}),
        ("a股", {"mixed": "Ａ股"}),
        ("gpt", {"mixed": "GPT"}),
        ("ＧＰＴ４", {"mixed": "GPT-4"}),
        ("battery", {"english": "batteries"}),
        ("RUNS", {"english": "running"}),
        ("cafe", {"english": "café"}),
        ("c++", {"english": "C++"}),
        ("iphone", {"english": "iPhone"}),
        ("量子", {"hidden": "量\u200b子"}),
        ("スマート", {"japanese": "スマート"}),
        ("the", {"english": "The"}),
        ("news", {}),
        ("c#", {}),
        ("火箭", {}),
    ],
)
def test_words_are_found_and_marked_as_the_text_spells_them(small, query, marked):
    hits = small.search(query, related=False)
    assert {hit.id: hit.snippet[slice(*hit.marks[0])] for hit in hits} == marked
    assert all(hit.matched == (query,) for hit in hits)


@pytest.mark.parametrize(
    "query", ['"芯片', "芯片*", "芯片 NOT 手机", "text: 芯片", "NEAR(芯片)", "^芯片')--", "-芯片\0"]
)
def test_a_query_is_never_syntax(small, query):
    assert {"simplified", "traditional"} <= set(ids(small.search(query)))


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from('"*():^{}_+#-芯片 a')))
def test_any_query_gives_hits_that_say_what_matched(small, query):
    assert all(hit.matched for hit in small.search(query))


@given(st.data())
def test_any_two_characters_of_a_text_find_it(small, data):
    at = data.draw(st.integers(0, len(TEXTS["simplified"]) - 3))
    assert "simplified" in ids(small.search(TEXTS["simplified"][at : at + 2]))


def test_a_stop_word_beside_a_short_word_is_dropped(small):
    assert {hit.matched for hit in small.search("有芯片", related=False)} == {("芯片",)}


def test_limits_are_refused(small):
    with pytest.raises(LimitError, match="1,000 characters"):
        small.search("芯" * 1001)
    with pytest.raises(OptionError, match="k must"):
        small.search("芯片", 0)


def test_bm25_by_its_formula(library):
    from math import log

    texts = ["wren wren lark", "wren lark lark lark", "owl", "kite", "swan", "crow"]
    library.configure(Settings.load(tags=["none"]))  # No keywords, so only the text is indexed.
    library.add(texts)
    idf, mean_length = log((6 - 2 + 0.5) / (2 + 0.5)), 11 / 6
    bm25 = [
        idf * tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * size / mean_length))
        for tf, size in ((2, 3), (1, 4))
    ]
    scores = [hit.score for hit in library.search("wren", related=False)]
    assert scores == pytest.approx([2 + score / (score + 10) for score in bm25], abs=1e-4)


@pytest.fixture
def orchard(library, articles):
    library.configure(Settings.load(tags=["none"]))
    texts = {
        "related": "果农忙着采摘柑橘。",
        "partial": "今年的荔枝很甜。",
        "text": "果农说荔枝丰收了，正在采摘。",
        "other": "丰收时节，果农采摘荔枝装箱。",
    }
    library.add([*articles[:20], *(Document(id=id, text=text) for id, text in texts.items())])
    library.add([Document(id="title", title="荔枝丰收", text="村里很热闹。")])
    return library


def test_levels_come_in_order_and_stop_when_there_is_enough(orchard):
    hits = orchard.search("荔枝 丰收")
    assert [hit.level for hit in hits] == ["title", "text", "text", "partial", "related"]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert [set(hit.matched) for hit in hits[2:]] == [{"荔枝", "丰收"}, {"荔枝"}, {"果农", "采摘"}]
    assert ids(orchard.search("荔枝丰收", 1)) == ["title"]


def test_related_words_can_be_forced_or_turned_off(orchard):
    assert set(orchard.related("荔枝 丰收")) == {"果农", "采摘"}
    assert "related" not in ids(orchard.search("荔枝", related=False))
    best = orchard.search("荔枝", related=True)[0]
    assert {"荔枝", "果农", "采摘"} <= set(best.matched)


def test_a_stray_use_of_a_word_ranks_below_those_that_agree(library, articles):
    stray = Document(id="stray", text="苹果 手机 屏幕 键盘 电脑 耳机 平板 镜头 内存 系统")
    fruit = [f"苹果 果园 采摘 果农 丰收 果树 套袋 冷库 品种 {town}" for town in "甲乙丙丁戊"]
    library.configure(Settings.load(tags=["none"]))
    library.add([stray, *(f"{text}镇" for text in fruit), *articles[:20]])
    assert ids(library.search("苹果", related=False))[5] == "stray"


def test_synonyms_count_as_the_word_itself(library):
    library.configure(Settings.load(synonyms=["人工智能,AI,artificial intelligence"]))
    library.add(
        ["人工智能进了课堂。", "Artificial intelligence comes to class.", "artificial lakes"]
    )
    assert {hit.id: hit.matched for hit in library.search("ai")} == {
        "1": ("人工智能",),
        "2": ("人工智能", "artificial intelligence"),
    }
    assert library.search("ai", related=False) == []


def test_the_snippet_shows_where_the_words_stand_together(library, prose):
    library.add([f"荔枝上市了。{prose(1)}今年荔枝喜获丰收。{prose(2)}"])
    [hit] = library.search("荔枝 丰收")
    assert hit.snippet.startswith("今年荔枝喜获丰收。") and hit.snippet.endswith("…")
    assert hit.marks == ((2, 4), (6, 8))


def test_reprints_are_one_hit(library, prose):
    text = prose(1, 30) + "荔枝丰收。"
    result = library.add(
        [
            Document(id="first", title="原标题", text=text),
            Document(
                id="copy",
                title="新标题",
                text=f"来源：澜川日报\n{text.replace('，', ', ')}责任编辑：小周",
            ),
            Document(id="half", text=text[len(text) // 2 :] + prose(2, 15)),
            Document(id="up", text="荔枝价格今天上涨了百分之三"),
            Document(id="down", text="荔枝价格今天下跌了百分之三"),
        ]
    )
    assert (result.added, result.reprints) == (5, 1)
    groups = sorted(sorted([hit.id, *hit.reprints]) for hit in library.search("荔枝"))
    assert groups == [["copy", "first"], ["down"], ["half"], ["up"]]
    assert len(library.search("荔枝", group_reprints=False)) == 5


def test_many_reprints_do_not_crowd_out_other_hits(library, prose):
    copies = [Document(url=f"http://a.example/{n}", title="荔枝", text=prose(1)) for n in range(30)]
    library.add([*copies, Document(id="lone", title="荔枝", text=prose(2, 40))])
    assert [len(hit.reprints) for hit in library.search("荔枝", 2)] == [29, 0]


@pytest.mark.parametrize(
    ("filters", "wanted"),
    [
        ({"since": "2026-03-02"}, "b"),
        ({"until": "2026-03-01"}, "a"),
        ({"site": "news.example"}, "a"),
        ({"site": "https://www.ews.example/"}, "b"),
        ({"site": "澜川日报"}, "a"),
        ({"site": "%"}, ""),
        ({"category": "科技"}, "a"),
        ({"category": "體育"}, "b"),
        ({"category": "芯片"}, "a"),
        ({"category": "科"}, ""),
        ({"tech": True}, "a"),
        ({"tech": False, "since": "2026-01-01"}, "b"),
    ],
)
def test_filters_choose_the_same_in_search_and_in_reading(filed, filters, wanted):
    assert "".join(ids(filed.search("澜川", **filters))) == wanted
    assert "".join(ids(filed.documents(**filters))) == wanted
    assert "".join(ids(filed.latest(**filters))) == wanted


@pytest.fixture(scope="module")
def filed(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("search") / "filed.db", create=True) as library:
        first = {
            "time": "2026-03-01 23:59",
            "url": "http://tech.news.example/1",
            "site": "澜川日报",
        }
        second = {"time": "2026-03-01T16:30+00:00", "url": "http://ews.example/2"}
        library.add(
            [
                Document(id="a", text="澜川的芯片", **first),
                Document(id="b", text="澜川的球队", **second),
            ]
        )
        library.label("a", "科技/芯片", refile=False)
        library.label("b", "体育", refile=False)
        yield library


def test_latest_and_counts(filed):
    assert (ids(filed.latest()), ids(filed.latest(5, 1))) == (["b", "a"], ["a"])
    assert filed.counts("category") == {"体育": 1, "科技/芯片": 1}


def test_a_possessive_is_no_word_of_its_own(small):
    for query in "café's batteries", "café’s batteries":
        [hit] = small.search(query, related=False)
        assert (hit.level, hit.matched) == ("title", ("café", "batteries"))


def test_an_edited_article_is_found_in_its_last_version(library):
    text = "".join(f"第{n}号展厅的郁金香有{n * 37}株。" for n in range(20))
    for id, price in ("old", "十元"), ("new", "免费，欢迎各位市民"):
        library.add([Document(id=id, url="http://a.example/1", text=f"{text}门票{price}")])
    [hit] = library.search("门票")
    assert (hit.id, hit.reprints) == ("new", ("old",))
    assert ids(library.search("十元", related=False)) == ["old"]


def test_a_site_in_either_script_and_a_filter_that_fits_nothing(library, cli):
    library.add([Document(id="a", text="球隊奪冠", site="江城體育")])
    assert ids(library.search("球队", site="江城体育")) == ["a"]
    run = cli("search", "球队", "--library", library.path, "--site", "江城")
    assert "no document fits --site; try 江城體育" in run.err
