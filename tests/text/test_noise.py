import pytest

from yaodian import Document
from yaodian.text import clean


def kept(text):
    """The text with each blanked stretch as one ▒."""
    cleaned = clean([Document(text=text)])
    marks = "".join("▒" if c == 12 else s for s, c in zip(text, cleaned.chars[1:], strict=False))
    while "▒▒" in marks:
        marks = marks.replace("▒▒", "▒")
    return marks


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("通车https://a.example/x?y=1&z=2票价", "通车▒票价"),
        ("See https://a.example/Zt8. Then go.", "See ▒. Then go."),
        ("见http://a.example/b，AI助手", "见▒，AI助手"),
        ("见ｈｔｔｐ：／／ａ．ｅｘａｍｐｌｅ／ｂ再说", "见▒再说"),
        ("(www.a.example/wiki/Fox_(animal)) ok", "(▒) ok"),
        ("详情t.cn/A6x9见下", "详情▒见下"),
        ("写信到desk@paper.example即可", "写信到▒即可"),
        ("好消息//@江边小站:通车了", "好消息//▒:通车了"),
        ("@rivernews发布了大桥通车的新照片。", "▒发布了大桥通车的新照片。"),
        ("没票[泪][doge]再试[企鹅跳舞]", "没票▒再试▒"),
        ("<p>通车</p>&nbsp;", "▒通车▒"),
        ("本报讯（记者 张三 通讯员 李四）候鸟来了", "▒候鸟来了"),
        ("某某社江城3月5日电（记者张三、李四）候鸟来了", "▒候鸟来了"),
        ("江城晚报快讯 候鸟来了", "▒ 候鸟来了"),
        ("江城晚报讯 候鸟来了", "▒ 候鸟来了"),
        ("候鸟来了。\n本报记者 张三 李四 报道\n", "候鸟来了。\n▒\n"),
        ("本报记者 张三 湿地迎来大批候鸟", "▒ 湿地迎来大批候鸟"),
        ("责任编辑：王五\r\n湿地", "▒\r\n湿地"),
        ("（图片来源：江城日报）湿地", "（▒）湿地"),
        ("（某某社記者張三江城5日電）候鳥來了", "▒候鳥來了"),
        ("〔記者張三／江城報導〕候鳥來了", "▒候鳥來了"),
        ("本报讯记者张三报道 候鸟来了", "▒ 候鸟来了"),
        ("候鸟来了（完）责任编辑：王五", "候鸟来了（完）▒"),
        ("原标题：候鸟来了", "▒候鸟来了"),
        ("免责声明：本文仅供参考。\n湿地", "▒\n湿地"),
        ("By Jane Doe\nThe dam opened.", "▒\nThe dam opened."),
        ("LEEDS (Reuters) - The dam opened.", "▒ - The dam opened."),
        ("It opened. (Reporting by Jane Doe)", "It opened. ▒"),
        ("© 2026 River Post. All rights reserved.", "▒. ▒."),
        ("Copyright 2020-2026 The River Post\nDams", "▒\nDams"),
        ("Photo © 2026 River Post shows the new dam", "Photo ▒ shows the new dam"),
        ("©2026 江城日报 湿地迎来候鸟，游客增多。", "▒ 湿地迎来候鸟，游客增多。"),
        ("写信到desk@mail.163.example即可", "写信到▒即可"),
        ("Ask jo@cs.river-lab.example.", "Ask ▒."),
        ("见https://a.example/x;sid=7?f=a,b&t[]=dam吧", "见▒吧"),
        ("见https://a.example/x;AI助手", "见▒;AI助手"),
        ("没票[嘿哈]再试[Facepalm]", "没票▒再试▒"),
        ("责任编辑：王五_NB1234\n湿地", "▒\n湿地"),
        ("By Jane Doe, Reuters\nThe dam opened.", "▒\nThe dam opened."),
        ("NEW YORK, March 5 (Reuters) - It opened.", "▒ - It opened."),
        ("LEEDS, England (AP) — It opened.", "▒ — It opened."),
    ],
)
def test_noise_is_blanked(text, expected):
    assert kept(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "记者：大桥什么时候通车？",
        "记者从气象台获悉，台风今晚登陆。",
        "（一名记者在现场受了轻伤）",
        "【外国记者被捕】警方回应",
        "（战地记者遇难）",
        "这不代表本报告有错",
        "awww.that is cute",
        "【记者手记】大桥的一天",
        "基因编辑 技术引发争议",
        "腾讯：今年营收增长",
        "主要收入来源：广告和订阅",
        "[华为]发布新手机",
        "法院认定该平台侵权，版权方获赔。",
        "外交部发表声明：反对制裁。",
        "@小明今天在江边看到了很多候鸟，",
        "Amazon.com uses ASP.NET/PHP",
        "By Monday the dam was full",
        "The book by Jane Doe\nsold well",
        "大桥工程快讯：今天通车",
        "Copyright 2026 reform will hit artists",
        "Copyright law changed in 2020",
        "if a<b and c>d [sic]",
    ],
)
def test_real_text_is_left_alone(text):
    assert kept(text) == text


def test_long_runs_of_cues_finish():
    # A pattern that rescanned the line for each cue would need hours here.
    for cue in ("@", "[", "(记者", "a.cn/.", "www..", "By A ", "<a b=", "来源:"):
        assert kept(cue * 20_000 + "。湿地").endswith("。湿地")
