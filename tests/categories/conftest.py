import json

import pytest

from yaodian import Classifier, Document

NEWS = {
    "科技": [
        ("新款芯片发布", "这款芯片的算力提高了一倍，用于机器人和手机。"),
        ("量子芯片取得突破", "实验室的科学家研制出量子芯片。"),
        ("软件更新", "新的软件让电脑识别图像更快，芯片功耗更低。"),
        ("电池技术进步", "研究团队提高了电池的效率。"),
    ],
    "体育": [
        ("主队赢得比赛", "前锋的两个进球帮助球队夺得联赛冠军。"),
        ("篮球决赛开打", "球员的防守出色，教练对比赛很满意。"),
        ("马拉松落幕", "选手的成绩打破了比赛纪录。"),
        ("球队换帅", "新的教练带领球队备战联赛。"),
    ],
    "财经": [
        ("股市上涨", "银行的股票领涨，投资者买入基金。"),
        ("央行降息", "贷款的利率下调，银行利润承压。"),
        ("公司发布财报", "公司的利润增长，股票价格上涨。"),
        ("基金发行回暖", "投资者的资金流入债券市场。"),
    ],
}


@pytest.fixture(scope="session")
def news():
    return [
        Document(id=f"{label}{number}", title=title, text=text, label=label)
        for label, items in NEWS.items()
        for number, (title, text) in enumerate(items)
    ]


@pytest.fixture(params=["linear", "centroid"])
def model(request, news):
    return Classifier.train(news, request.param)


@pytest.fixture
def news_file(tmp_path, news):
    path = tmp_path / "news.jsonl"
    rows = ({"id": d.id, "title": d.title, "text": d.text, "label": d.label} for d in news)
    path.write_text("\n".join(map(json.dumps, rows)))
    return path
