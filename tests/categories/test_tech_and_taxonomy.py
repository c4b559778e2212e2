import pytest

from yaodian import Classifier, Document, InputError, ModelError, OptionError, TechDetector
from yaodian.categories.taxonomy import Node, read_taxonomy

SEA = {"理学/海洋科学": ["洋流", "潮汐"], "理学/天文学": [], "医学/口腔医学": ["牙齿"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("公司开源新的大模型，推理速度提高一倍", True),
        ("新款晶片讓手機續航更久", True),
        ("The new chatbot runs on a laptop without a GPU", True),
        ("【#主队夺冠#】球迷在街头庆祝", False),
        ("The central bank raised interest rates again", False),
        ("！！！", None),
        ("https://example.com/a", None),
    ],
)
def test_built_in_tech(text, expected):
    assert TechDetector().predict(text).tech is expected


def test_words_raise_only_the_texts_that_have_them():
    plain, extended = TechDetector(), TechDetector(words=["青鸾七号"])
    verdict = extended.predict("青鸾七号今天亮相", explain=True)
    assert verdict.score > plain.predict("青鸾七号今天亮相").score
    assert verdict.evidence[0].text == "青鸾七号"
    assert extended.predict("青鸾今天亮相") == plain.predict("青鸾今天亮相")


@pytest.mark.parametrize("term", ["钋", "Zorblat", "Q7 Ultra", "青鸾X"])
@pytest.mark.parametrize("sentence", ["{}今天亮相", "今天亮相的是{}"])
def test_words_of_any_shape_count_wherever_they_stand(term, sentence):
    text = sentence.format(term)
    assert TechDetector(words=[term]).predict(text).score > TechDetector().predict(text).score


def test_threshold():
    score = TechDetector().predict("手机销量下滑").score
    assert TechDetector(threshold=score).predict("手机销量下滑").tech
    assert not TechDetector(threshold=min(score + 0.001, 1)).predict("手机销量下滑").tech
    with pytest.raises(OptionError):
        TechDetector(threshold=50)


def test_own_model(model, news):
    detector = TechDetector(model)
    assert [v.tech for v in detector.predict_many(news)] == [d.label == "科技" for d in news]
    apart = zip(detector.predict_many(news), model.predict_many(news), strict=True)
    assert detector.with_classes(news, model) == list(apart)
    with pytest.raises(ModelError, match="class named"):
        TechDetector(Classifier.train(news[4:]))


def test_english_labels_mean_the_built_in_sections():
    model = Classifier.sections().update([Document(text="A late goal won the cup", label="Sport")])
    assert model.labels == Classifier.sections().labels


def test_taxonomy_by_terms_and_by_meaning():
    model = Classifier.from_taxonomy(SEA)
    assert model.predict("潮汐的观测").label == "理学/海洋科学"
    assert model.predict("望远镜拍到遥远的星系和恒星").label == "理学/天文学"
    assert model.predict("……").label is None


def test_taxonomy_falls_back_to_the_parent():
    names = [f"足球/{number}" for number in range(30)] + ["银行/存款", "银行/贷款"]
    assert Classifier.from_taxonomy(names).predict("足球比赛").label == "足球"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "理学/海洋科学：洋流、潮汐\n医学/口腔医学\n"),
        ("t.csv", "Code,Name,Parent,Terms\n1,理学,,\n11,海洋科学,1,洋流;潮汐\n2,口腔医学,医学,\n"),
        ("t.csv", "名称,上级,关键词\n海洋科学,理学,洋流、潮汐\n口腔医学,医学,\n"),
        ("t.txt", "理学 > 海洋科学: 洋流, 潮汐\n医学→口腔医学\n"),
        ("t.txt", "- 理学\n  - 海洋科学：潮汐\n- 医学\n\t口腔医学\n"),
        ("t.csv", "一级分类,二级分类,关键词\n理学,海洋科学,潮汐\n医学,口腔医学,\n"),
        ("t.csv", "code,name,parent\n1,理学,0\n2,海洋科学,1.0\n3,医学,n/a\n4,口腔医学,3\n"),
    ],
)
def test_taxonomy_files(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    model = Classifier.from_taxonomy(tmp_path / name)
    assert model.labels == ("理学", "理学/海洋科学", "医学", "医学/口腔医学")
    assert model.predict("潮汐").label == "理学/海洋科学"


def test_bad_taxonomies_are_named():
    circle = [
        {"code": "a", "name": "甲", "parent": "b"},
        {"code": "b", "name": "乙", "parent": "a"},
    ]
    with pytest.raises(InputError, match="circle"):
        Classifier.from_taxonomy(circle)
    with pytest.raises(InputError, match="'7', is no class's code"):
        Classifier.from_taxonomy([*circle, {"code": "c", "name": "丙", "parent": 7}])
    with pytest.raises(InputError, match="no first level"):
        Classifier.from_taxonomy([{"level1": "甲", "level2": "乙"}, {"level2": "丙"}])
    with pytest.raises(InputError, match="fewer than two"):
        Classifier.from_taxonomy(["理学/天文学"])


def test_a_taxonomy_in_a_frame_is_read_by_rows():
    import pandas
    import polars

    table = {"name": ["能源/光伏", "体育"], "terms": [["硅片", "组件"], []]}
    expected = {"能源": Node(), "能源/光伏": Node(("硅片", "组件")), "体育": Node()}
    frame = polars.DataFrame(table)
    sets = {"能源/光伏": {"组件", "硅片"}, "体育": set()}
    for source in pandas.DataFrame(table), frame, frame.to_pandas(), frame.to_arrow(), sets:
        assert read_taxonomy(source) == expected


def test_nested_classes_are_refused_and_not_dropped():
    tree = [{"name": "能源", "children": [{"name": "光伏"}]}, {"name": "体育", "children": []}]
    for source in tree, {"能源": {"光伏": ["硅片"]}, "体育": []}:
        with pytest.raises(InputError, match=r"class 1 .* parent/child"):
            Classifier.from_taxonomy(source)


def test_a_correction_of_the_sections_outweighs_the_technology_terms():
    deal = Document(
        title="大模型公司砚舟完成融资，将采购人工智能芯片",
        text="砚舟研发开源大模型、智能体和云计算软件，新资金用于购买GPU、扩建数据中心和算力集群。"
        "公司的语音识别算法已用在智能手机、机器人和自动驾驶系统上。",
        label="财经",
    )
    other = "新款手机搭载三纳米处理器，操作系统也已升级"
    assert TechDetector().predict(deal).tech
    detector = TechDetector(Classifier.sections().update([deal]))
    assert [verdict.tech for verdict in detector.predict_many([deal, other])] == [False, True]
