"""Each source method against values worked out apart from the code."""

import json
import math

import numpy as np
import pytest

from yaodian import Document, KeywordExtractor, OptionError
from yaodian.keywords import Ltwpr, TextRank, TfIdf

NAMES = ["Alfa", "Bravo", "Coda", "Delta", "Echo"]


def scores(method, text, title="", **options):
    found = KeywordExtractor(method, **options).extract(text, title=title, k=100)
    return {keyword.text: keyword.score for keyword in found}


def neighbours(text):
    found = KeywordExtractor("ltwpr", words=NAMES).extract(text, explain=True)
    return {k.text: sorted(n["text"] for n in k.evidence["neighbours"]) for k in found}


class TestLtwpr:
    # Edges A-B, A-C, B-C and C-D; E stands alone. TF is 2, 1, 3, 1, 1.
    TITLE, TEXT = "Alfa", "Alfa Bravo Coda, Coda Delta. Echo; Coda"
    WEIGHTS = np.zeros((5, 5))
    WEIGHTS[0, 1] = 2 / 4 + 2 / 5
    WEIGHTS[0, 2] = 6 / 4 + 6 / 4
    WEIGHTS[1, 2] = 3 / 5 + 3 / 4
    WEIGHTS[2, 3] = 3 / 4 + 3 / 3
    WEIGHTS += WEIGHTS.T
    FLOW = WEIGHTS / np.where(WEIGHTS.sum(0) > 0, WEIGHTS.sum(0), 1)

    def check(self, method, rank, alpha):
        expected = dict(zip(NAMES, rank * [alpha, *[1 - alpha] * 4], strict=True))
        assert scores(method, self.TEXT, self.TITLE, words=NAMES) == pytest.approx(expected)

    def test_converges_to_the_solution_of_its_equations(self):
        rank = np.linalg.solve(np.eye(5) - 0.7 * self.FLOW, np.full(5, 0.3 / 5))
        self.check(Ltwpr(damping=0.7, title_weight=0.8, tolerance=1e-12), rank, 0.8)

    def test_starts_and_stops_as_the_paper_says(self):
        before, rank = np.ones(5), np.array([0.25, 0.25, 0.25, 0.25, 0])
        while np.abs(rank - before).max() > 0.001:
            before, rank = rank, 0.85 * self.FLOW @ rank + 0.15 / 5
        self.check("ltwpr", rank, 0.65)

    @pytest.mark.parametrize(
        ("between", "joined"),
        [
            *[(gap, True) for gap in (" of ", "、", "：", " 5% ", "（")],
            *[(gap, False) for gap in (" of the ", "）（", "，", "。", "；", "…", "？", "\n")],
        ],
    )
    def test_distance_and_clauses(self, between, joined):
        assert neighbours(f"Alfa{between}Bravo")["Alfa"] == ["Bravo"] * joined

    def test_synonyms_are_one_node_with_all_their_edges(self):
        extractor = KeywordExtractor("ltwpr", words=NAMES, synonyms=["Alfa, Echo"])
        best = extractor.extract("Alfa Bravo. Echo Coda.", explain=True)[0]
        assert (best.canonical, best.count) == ("Alfa", 2)
        assert [neighbour["text"] for neighbour in best.evidence["neighbours"]] == ["Bravo", "Coda"]

    def test_compounds_are_found_and_can_be_turned_off(self):
        text = "邻国领海很宽。军舰驶过邻国领海。"
        assert "邻国领海" in scores("ltwpr", text)
        assert {"邻国", "领海"} <= scores(Ltwpr(compound_rounds=0), text).keys()


class TestTextRank:
    def test_a_path_of_three(self):
        # middle = 0.15 + 0.85·2·end, and end = 0.15 + 0.85·middle/2
        middle = (0.15 + 1.7 * 0.15) / (1 - 0.85**2)
        end = 0.15 + 0.425 * middle
        found = scores(TextRank(window=2), "Alfa Bravo. Bravo Coda. Bravo.", words=NAMES)
        expected = {"Alfa Bravo": end + middle, "Bravo Coda": end + middle, "Bravo": middle}
        assert found == pytest.approx(expected, abs=1e-3)

    def test_only_top_words_are_joined(self):
        found = scores(TextRank(window=2, top_words=1), "Alfa Bravo. Bravo Coda.", words=NAMES)
        assert list(found) == ["Bravo", "Alfa", "Coda"]


class TestRake:
    TEXT = "Solar panel prices and solar farms, in 2031 for panels; 40 farms"

    def test_degree_over_frequency(self):
        # solar (3+2)/2, panel 3, prices 3, farms (2+1)/2, panels 1: words are not stemmed.
        expected = {"Solar panel prices": 8.5, "solar farms": 4, "40 farms": 1.5, "panels": 1}
        assert scores("rake", self.TEXT) == expected

    def test_a_third_is_kept_when_no_k_is_given(self):
        assert len(KeywordExtractor("rake").extract(self.TEXT, k="auto")) == 2

    def test_mean_over_a_collection(self):
        # solar 2+1, farms 2+2, wind 2.
        posts = ["solar farms", "solar", "wind farms"]
        found = KeywordExtractor("rake-mean").overall(posts)
        assert [(p.text, p.score) for p in found] == [
            ("solar farms", 3.5),
            ("solar", 3),
            ("wind farms", 3),
        ]
        each = KeywordExtractor("rake-mean").extract_many(iter(posts))
        assert [keywords[0].score for keywords in each] == [3.5, 3, 3]

    @pytest.mark.accuracy
    def test_the_published_scores(self, shared):
        options = {"stop": shared / "cases/rake-stop.txt", "default_stop": False}
        checked = 0
        for line in (shared / "cases/rake.jsonl").read_text("utf-8").splitlines():
            case = json.loads(line)
            found = {text.lower(): s for text, s in scores("rake", case["text"], **options).items()}
            assert found == pytest.approx(case["expected"])
            checked += len(found)
        assert checked == 42

    @pytest.mark.accuracy
    def test_the_source_s_posts(self, shared, cli):
        run = cli("keywords", shared / "cases/rake-posts.jsonl", "--method=rake-mean", "--overall")
        top = [phrase["text"].lower() for phrase in run.records[0]["keywords"]]
        assert top[:2] == ["desktop metal", "metal 3d printing"]


def test_tfidf_with_the_collection_s_own_idf():
    extractor = KeywordExtractor(TfIdf(idf="collection", title_count=3), words=NAMES)
    documents = [Document(title="Alfa", text="Alfa, Bravo, Coda"), "Bravo", "Bravo, Coda"]
    found = {keyword.text: keyword.score for keyword in next(extractor.extract_many(documents))}
    expected = {"Alfa": math.log(4 / 2) + 1, "Bravo": 1 / 4, "Coda": (math.log(4 / 3) + 1) / 4}
    assert found == pytest.approx(expected)


def test_tfidf_prefers_the_rarer_word():
    assert list(scores("tfidf", "公司，钙钛矿")) == ["钙钛矿", "公司"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Ltwpr(damping=1),
        lambda: Ltwpr(title_weight=math.nan),
        lambda: TextRank(window=1),
        lambda: TextRank(tolerance=0),
        lambda: TfIdf(idf="mine"),
        lambda: KeywordExtractor("yake"),
        lambda: KeywordExtractor("rake", model="x"),
        lambda: KeywordExtractor(workers=0),
        lambda: KeywordExtractor(tags=[]),
        lambda: KeywordExtractor().extract("芯片", k=0),
        lambda: KeywordExtractor().extract_many(["芯片"], k="many"),
    ],
)
def test_senseless_options_are_refused(make):
    with pytest.raises(OptionError):
        make()
