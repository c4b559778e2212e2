import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from yaodian import Classifier, Document, InputError, Library, ModelError, read
from yaodian.library import terms
from yaodian.pipeline import Pipeline, Settings

NEWS = Path(__file__).parents[2] / "examples" / "news.jsonl"
FIXTURES = Path(__file__).parent / "fixtures"


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def indexed_terms(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE VIRTUAL TABLE temp.seen USING fts5vocab (main, terms, row)")
        return connection.execute("SELECT * FROM seen").fetchall()


def test_every_field_comes_back(library):
    document = Document(
        id="7",
        title="标题\0",
        text="正文😀",
        keywords=("甲",),
        label="体育",
        time="2026-03-01T08:00:00+01:00",
        author="周",
        url="http://a.example/7",
        site="甲报",
        link_titles=("乙",),
        repost_of="6",
        reposts=0,
        likes=3,
        extra={"版面": [1, {"a": None}], "story": "自己的"},
    )
    library.add([document])
    assert library.get("7").document == document
    [back] = library.documents()
    assert (back.label, back.keywords, back.extra["original_story"]) == ("体育", ("甲",), "自己的")


def test_half_an_emoji_is_stored_and_known_again(library):
    broken = Document(
        id="\ud83d", title="\ud83d", text="荔枝\ud83d丰收", site="\ud83d", url="http://\ud83d/"
    )
    assert [library.add([broken, Document()]).added for _ in range(2)] == [2, 0]
    assert library.search("荔枝")[0].snippet == "荔枝\ufffd丰收"


def test_what_is_new_goes_by_content_and_not_by_name_or_row(library, tmp_path, monkeypatch):
    daily, renamed = tmp_path / "daily.csv", tmp_path / "renamed.csv"
    daily.write_text("text\n荔枝丰收\n柑橘上市\n", "utf-8")
    assert library.collect(daily).added == 2
    daily.write_text("text\n杨梅熟了\n荔枝丰收\n", "utf-8")
    result = library.collect(daily)
    assert (result.added, result.known) == (1, 1)
    first, _, third = (document.id for document in library)
    assert third.startswith(f"{first}~")
    renamed.write_text("text\n柑橘上市\n杨梅熟了\n", "gbk")
    monkeypatch.delattr(Pipeline, "annotate_batch")
    assert library.collect(renamed).known == 2


def test_equal_posts_of_different_people_are_all_kept(library):
    posts = [Document(text="转发微博", author=name) for name in "甲乙甲"]
    assert library.add(posts).added == 2


def test_the_same_library_for_any_number_of_workers(tmp_path, articles, monkeypatch):
    monkeypatch.setattr("yaodian.batching.BATCH_DOCUMENTS", 16)
    made = []
    for workers in (1, 3):
        with Library(tmp_path / f"{workers}.db", create=True, workers=workers) as library:
            library.add(articles[:100] + articles[:100])
            made.append(list(library.entries()))
    assert made[0] == made[1] and len(made[0]) == 100


def test_models_and_lists_are_remembered_without_their_files(cli, tmp_path):
    path, model, words = tmp_path / "news.db", tmp_path / "fruit.model", tmp_path / "words.txt"
    lessons = [
        {"text": f"{text}{n}", "label": label}
        for n in range(4)
        for text, label in (("荔枝丰收", "水果"), ("白菜上市", "蔬菜"))
    ]
    Classifier.train(lessons).save(model)
    words.write_text("甜荔枝王", "utf-8")
    assert cli("collect", "--text", "甜荔枝王丰收", "--library", path).status == 0
    assert cli("collect", "--library", path, "--classifier", model, "--words", words).status == 0
    model.unlink()
    words.unlink()
    cli("collect", "--text", "白菜和甜荔枝王？白菜上市", "--library", path)
    with Library(path) as library:
        assert [entry.category for entry in library.entries()] == ["水果", "蔬菜"]
        assert all("甜荔枝王" in entry.keywords for entry in library.entries())
        cli("collect", "--library", path, "--reset-models")
        assert not {"水果", "蔬菜"} & set(library.counts("category"))


def test_a_bad_model_is_refused_and_not_remembered(library):
    with pytest.raises(ModelError):
        library.configure(Settings(classifier=b"rubbish"))
    assert library.add(["荔枝丰收"]).added == 1


def test_new_lists_and_removals_leave_the_index_as_if_made_afresh(library, tmp_path):
    documents, settings = (
        list(read(NEWS)),
        Settings.load(stop=["钙钛矿", "robot"], words=["开源大模型"]),
    )
    library.add(documents)
    library.configure(settings)
    library.remove(*(document.id for document in documents[:10]))
    with Library(tmp_path / "fresh.db", create=True) as fresh:
        fresh.configure(settings)
        fresh.add(documents[10:])
    assert indexed_terms(library.path) == indexed_terms(fresh.path)


def test_removing_is_all_or_nothing_and_lasts(library):
    library.add(["荔枝丰收", "柑橘上市"])
    with pytest.raises(InputError, match="no document '9'"):
        library.remove("1", "9")
    assert len(library) == 2
    library.remove("1")
    assert (library.search("荔枝"), library.add(["荔枝丰收"]).added, len(library)) == ([], 0, 1)


def test_a_correction_teaches_the_rest_and_outlasts_new_models(library):
    library.add(
        [
            "集邮爱好者排队购买生肖邮票和首日封，加盖纪念邮戳。",
            "生肖邮票发行，集邮爱好者排队购买首日封，加盖纪念邮戳。",
            "澜川队在足球联赛中以三比一获胜，主教练称赞球员。",
        ]
    )
    before = [entry.category for entry in library.entries()]
    assert library.label("1", "集邮") == 1
    library.add(["集邮爱好者购买生肖邮票，在首日封上加盖纪念邮戳。"])
    assert [entry.category for entry in library.entries()] == ["集邮", "集邮", "体育", "集邮"]
    assert [document.label for document in library] == ["集邮", None, None, None]

    library.configure(Settings.load(taxonomy=["足球", "邮票", "银行"]))
    assert (library.get("1").category, library.get("3").category) == ("集邮", "足球")
    library.configure(Settings(), reset=True)
    library.label("1", None)
    assert [entry.category for entry in library.entries()][:3] == before


def test_a_correction_settles_tech_only_if_its_class_does(library):
    library.add(["新一代人工智能芯片发布，处理器算力翻倍。"])
    for label, category, tech in (("體育", "体育", False), ("半导体", "半导体", True)):
        library.label("1", label)
        assert (library.get("1").category, library.get("1").tech) == (category, tech)


def test_the_index_is_made_anew_when_terms_are_made_in_another_way(library, monkeypatch):
    library.add(["荔枝丰收"])
    execute(library.path, "INSERT INTO terms (terms) VALUES ('delete-all')")
    assert library.search("荔枝") == []
    monkeypatch.setattr("yaodian.library.upkeep.index_format", lambda: f"{terms.index_format()}b")
    with Library(library.path) as reopened:
        assert len(reopened.search("荔枝")) == 1


def test_a_library_of_schema_1_opens_and_works(tmp_path):
    with Library(shutil.copy(FIXTURES / "schema-1.db", tmp_path)) as library:
        assert [hit.id for hit in library.search("lychee")] == ["fruit"]
        assert (library.get("fruit").category, library.get("fruit").corrected) == ("农业", True)
        assert library.add([Document(id="gone", text="这一篇已经删除。"), "杨梅熟了"]).added == 1
        library.remove("chip")
        assert library.search("芯片") == []


def test_newer_and_foreign_files_are_refused_and_left_alone(cli, tmp_path):
    newer, foreign, text, tiny = (tmp_path / name for name in ("newer", "foreign", "text", "tiny"))
    Library(newer, create=True).close()
    execute(newer, "PRAGMA user_version = 2")
    execute(foreign, "CREATE TABLE mine (a)")
    text.write_text("id,text\n1,荔枝\n" * 20, "utf-8")
    tiny.write_text("x")
    for path in (newer, foreign, text, tiny):
        before = path.read_bytes()
        run = cli("collect", "--text", "荔枝", "--library", path)
        assert run.status == 2 and path.read_bytes() == before
        assert ("upgrade Yaodian" if path == newer else "not a Yaodian library") in run.err
    assert "upgrade Yaodian" in cli("convert", newer).err


def test_a_missing_library_is_not_made_by_a_slip(cli, tmp_path):
    run = cli("search", "荔枝", "--library", tmp_path / "typo.db")
    assert (run.status, list(tmp_path.iterdir())) == (2, [])
    run = cli("collect", tmp_path / "typo.csv", "--library", tmp_path / "new.db")
    assert (run.status, list(tmp_path.iterdir())) == (2, [])


def test_the_commands_together(cli, tmp_path):
    path = tmp_path / "新闻 #1?.db"
    shutil.copy(NEWS, tmp_path)
    for added in (48, 0):
        run = cli("collect", tmp_path, "--library", path)
        assert (run.status, run.records[0]["added"]) == (0, added)
    hits = cli("search", "钙钛矿", "-k", 2, "--library", path).records
    assert len(hits) == 2 and list(hits[0])[:5] == ["id", "title", "score", "snippet", "matched"]
    assert cli("label", hits[0]["id"], "光伏", "--library", path).records[0]["label"] == "光伏"
    chosen = cli("keywords", path, "--category", "光伏", "--since", "2026-01-01").records
    assert hits[0]["id"] in [record["id"] for record in chosen] and len(chosen) < 10
    assert (
        len(cli("convert", path, "--tech").records) + len(cli("convert", path, "--no-tech").records)
        == 48
    )
    assert cli("remove", "n01", "n02", "--library", path).records == [{"removed": 2, "total": 46}]
    assert "chooses among a library's" in cli("convert", NEWS, "--tech").err
    assert cli("label", "n01", "体育", "--library", path).status == 2


def test_a_filter_that_fits_nothing_says_so(library, cli):
    library.add(["球队夺得联赛冠军"])
    run = cli("convert", library.path, "--category", "体肓")
    assert (run.status, run.records) == (0, [])
    assert "has no document that fits --category" in run.err


def test_a_library_takes_another_ones_documents_without_its_findings(library, tmp_path):
    library.add([Document(id="a", text="荔枝丰收", extra={"story": "自己的"})])
    with Library(tmp_path / "other.db", create=True) as other:
        other.collect(library)
        assert list(other) == list(library)


def test_a_wrong_model_leaves_no_empty_library(tmp_path, cli):
    run = cli("collect", NEWS, "--library", tmp_path / "a.db", "--classifier", NEWS)
    assert (run.status, list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize("text", ["", "🎉🎉 2026", "https://news.example/a"])
def test_a_post_without_words_can_be_the_only_correction(library, text):
    library.add([{"id": "bare", "text": text}])
    for label, tech in ("科技", True), ("体育", False):
        library.label("bare", label)
        assert (library.get("bare").category, library.get("bare").tech) == (label, tech)
    assert library.add([{"id": "match", "text": "主队在足球联赛中三比一获胜。"}]).added == 1
    assert library.get("match").category == "体育"


def test_a_correction_joins_the_class_that_the_classifier_takes_it_for(library):
    library.add(["新一代人工智能芯片发布，处理器算力翻倍。"])
    library.label("1", "Sports")
    assert [(entry.category, entry.tech) for entry in library.entries()] == [("体育", False)]

    library.label("1", None)
    library.configure(Settings.load(taxonomy=["能源/光伏", "能源/其他", "交通/其他"]))
    for typed, category in ("光伏", "能源/光伏"), ("其他", "其他"), ("體育", "體育"):
        library.label("1", typed)
        assert library.get("1").category == category
    assert library.get("1").tech is False


def test_own_fields_named_like_findings_are_all_kept(library):
    library.add([{"text": "花展今天开幕", "story": "连载", "original_story": "首发"}])
    [document] = library
    kept = [document.extra[f"{'original_' * n}story"] for n in range(3)]
    assert kept == [1, "首发", "连载"]


def test_a_class_that_a_correction_made_is_known_by_its_last_level(library):
    library.add([{"id": "a", "text": "钙钛矿组件效率提高"}, {"id": "b", "text": "硅片价格回落"}])
    library.label("a", "科技/光伏", refile=False)
    library.label("b", "光伏", refile=False)
    assert (library.get("b").category, library.get("b").tech) == ("科技/光伏", True)
