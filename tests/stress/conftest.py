from types import SimpleNamespace

import pytest
from hypothesis import strategies as st

from yaodian import Document
from yaodian.text.noise import RULES

# What the tokenizer and the noise rules branch on. Random code points alone would reach little.
PIECES = [
    *"芯片 量产 中国 海军 发展中国家 埃隆 马斯克 米苏 拉塔 曹星 如".split(),
    *"的 了 臺灣 亿元 张三 𠮷 早安".split(),
    *"the of a s 's U.S. Dr. GPT-4 C++ C# .NET AT&T".split(),
    *"GPUs cities Heat pump WHO İ ß ﬁ ＡＩ 3 3.5".split(),
    *"《》【】·-.'#@/+&%，。、！：“”()[]<>…_\"*^",
    *" \n\r\t\f\0\x85\u2028\u3000\u200b\u00ad\u0301\ufeff\ud800\udfff😀\U0010ffff",
    *["http://t.cn/A6x", "a@b.com", "//@张三:", "[哈哈]", "（记者 张三）", "By Ann Lee", "<br>"],
    *["#芯片量产#", "发布了头条文章：《", "转发微博", "x" * 50, "  "],
    *sorted({cue for rule in RULES for cue in rule.cues})[::3],
]
_piece = st.sampled_from(PIECES) | st.sampled_from(PIECES[:36]) | st.characters()
_text = st.builds(
    lambda pieces, times: "".join(pieces) * times,
    st.lists(_piece, max_size=25),
    st.sampled_from([1, 1, 1, 2, 5]),
)
_phrase = st.lists(_piece, max_size=3).map("".join)
_document = st.builds(
    Document, title=_phrase | _text, text=_text, keywords=st.lists(_phrase, max_size=2)
)


@pytest.fixture(scope="session")
def odd():
    """Strategies for awkward text."""
    return SimpleNamespace(
        text=_text,
        phrase=_phrase,
        phrases=st.lists(_phrase, max_size=4),
        document=_document,
        documents=st.lists(_document, min_size=1, max_size=4),
    )
