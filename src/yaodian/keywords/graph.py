"""The word graph and the PageRank iteration that LTWPR and TextRank share."""

from typing import NamedTuple

import numpy as np

from yaodian.errors import OptionError
from yaodian.kernels import Bytes, Doubles, Ints, Keys, kernel, subkernel, wide
from yaodian.keywords.phrases import Phrases, group
from yaodian.text import Analysis
from yaodian.text.tags import UNIT

WIDEST_WINDOW = 20
MOST_ITERATIONS = 1000


class Edges(NamedTuple):
    """Undirected and distinct, between phrases of one document."""

    one: Ints
    other: Ints
    doc_edge: Ints


def check_graph_options(window: int, damping: float, tolerance: float) -> None:
    if not 2 <= window <= WIDEST_WINDOW:
        raise OptionError(f"window must be from 2 to {WIDEST_WINDOW} words, not {window}")
    if not 0 <= damping < 1:
        raise OptionError(f"damping must be at least 0 and below 1, not {damping}")
    if not tolerance > 0:
        raise OptionError(f"tolerance must be above 0, not {tolerance}")


def find_edges(analysis: Analysis, nodes: Phrases, window: int, barrier: int) -> Edges:
    """Join nodes that share a window of this many positions, with no `barrier` tag between."""
    return Edges(*_edges(analysis.tag, nodes, window, barrier))


@kernel
def _edges(tag: Bytes, nodes: Phrases, window: int, barrier: int) -> tuple[Ints, Ints, Ints]:
    pairs, doc_pair = _pairs(tag, nodes, window, barrier)
    _, doc_edge, _, first_pair = group(pairs, doc_pair)
    one, other = np.empty(len(first_pair), np.int32), np.empty(len(first_pair), np.int32)
    for edge in range(len(first_pair)):
        one[edge], other[edge] = pairs[first_pair[edge]] >> 32, pairs[first_pair[edge]] & 0xFFFFFFFF
    return one, other, doc_edge


@subkernel
def _pairs(tag: Bytes, nodes: Phrases, window: int, barrier: int) -> tuple[Keys, Ints]:
    first, last, node, doc_mention = nodes.first, nodes.last, nodes.phrase, nodes.doc_mention
    pairs = np.empty(len(first) * (window - 1), np.int64)
    doc_pair = np.zeros(len(doc_mention), np.int32)
    found = 0
    for doc in range(len(doc_mention) - 1):
        for mention in range(doc_mention[doc], doc_mention[doc + 1]):
            at, later, distance = last[mention] + 1, mention + 1, 1
            while distance < window and tag[at] < barrier and later < doc_mention[doc + 1]:
                if at == first[later]:
                    one, other = wide(node[mention]), wide(node[later])
                    pairs[found] = min(one, other) << 32 | max(one, other)
                    found += one != other
                    at, later = wide(last[later]), later + 1
                distance += tag[at] != UNIT
                at += 1
        doc_pair[doc + 1] = found
    return pairs[:found], doc_pair


@kernel
def page_rank(
    edges: Edges, weight: Doubles, doc_node: Ints, damping: float, tolerance: float, per_node: bool
) -> Doubles:
    """R(i) = d·Σ R(j)·W(j,i)/TW(j) + base, until no value moves by more than the tolerance.

    With `per_node`, as in LTWPR, base is (1−d)/N and connected nodes start at 1/(their number).
    Without, as in TextRank, base is 1−d and they start at 1.
    """
    one, other, doc_edge = edges
    total = np.zeros(doc_node[-1], np.float64)
    rank, share, inflow = total.copy(), total.copy(), total.copy()
    for edge in range(len(one)):
        total[one[edge]] += weight[edge]
        total[other[edge]] += weight[edge]
    for doc in range(len(doc_node) - 1):
        nodes = range(doc_node[doc], doc_node[doc + 1])
        connected = 0
        for node in nodes:
            connected += total[node] > 0
        for node in nodes:
            if total[node] > 0:
                rank[node] = 1 / connected if per_node else 1.0
        base = (1 - damping) / (len(nodes) if per_node else 1)
        for _ in range(MOST_ITERATIONS):
            for node in nodes:
                share[node], inflow[node] = rank[node] / total[node], 0.0
            for edge in range(doc_edge[doc], doc_edge[doc + 1]):
                inflow[one[edge]] += share[other[edge]] * weight[edge]
                inflow[other[edge]] += share[one[edge]] * weight[edge]
            moved = 0.0
            for node in nodes:
                updated = damping * inflow[node] + base
                moved = max(moved, abs(updated - rank[node]))
                rank[node] = updated
            if moved <= tolerance:
                break
    return rank
