"""LTWPR: located and TF-weighted PageRank, from "Keyword Extraction from News Articles Based on
PageRank Algorithm".

    W(i,j) = TF(i)·TF(j) / Σ TF(k∈Γ(i)) + TF(j)·TF(i) / Σ TF(k∈Γ(j))
    R(i)   = s · Σ R(j)·W(j,i)/TW(j) + (1−s)/N
    score  = α·R in the title, (1−α)·R elsewhere

The paper's prose calls the edges directed, but its formulas are symmetric, and so are ours.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from yaodian.errors import OptionError
from yaodian.kernels import Doubles, Floats, Ints, kernel
from yaodian.keywords.compounds import find_compounds
from yaodian.keywords.graph import Edges, check_graph_options, find_edges, page_rank
from yaodian.keywords.method import Method
from yaodian.keywords.phrases import (
    Phrases,
    Ranking,
    content_words,
    find_phrases,
    rank_all,
    spelling,
)
from yaodian.text import Analysis
from yaodian.text.tags import CLAUSE_END, PLACE, VERB, VERBAL_NOUN
from yaodian.text.tokens import Tokens

# A word that more than about one article in twelve has (问题, 公司) is a stop word, if no name.
LEAST_IDF = 2.5


class WordGraph(NamedTuple):
    nodes: Phrases
    edges: Edges
    weight: Doubles
    rank: Doubles
    score: Doubles


@dataclass(frozen=True, kw_only=True)
class Ltwpr(Method):
    title_weight: float = 0.65  # α
    damping: float = 0.85  # s
    window: int = 3  # words at distance 2 or less
    tolerance: float = 0.001
    compound_rounds: int = 3
    keep_verbs: bool = True  # Chinese uses many as nouns: 萃取, 制裁

    def __post_init__(self) -> None:
        check_graph_options(self.window, self.damping, self.tolerance)
        if not 0 < self.title_weight < 1:
            raise OptionError(f"title_weight must be between 0 and 1, not {self.title_weight}")
        if self.compound_rounds < 0:
            raise OptionError(f"compound_rounds must be 0 or more, not {self.compound_rounds}")

    def graph(self, analysis: Analysis) -> WordGraph:
        tokens = analysis.tokens
        first, last = find_compounds(tokens, analysis.doc_token, int(self.compound_rounds))
        last_tag = VERB if self.keep_verbs else VERBAL_NOUN
        nodes = find_phrases(analysis, *_kept_units(tokens, analysis.idf, first, last, last_tag))
        edges = find_edges(analysis, nodes, self.window, CLAUSE_END)
        weight = _edge_weights(edges, nodes.count)
        rank = page_rank(
            edges, weight, nodes.doc_phrase, float(self.damping), float(self.tolerance), True
        )
        score = rank * np.where(nodes.in_title, self.title_weight, 1 - self.title_weight)
        return WordGraph(nodes, edges, weight, rank, score)

    def rank(self, analysis: Analysis) -> Ranking:
        graph = self.graph(analysis)
        return rank_all(graph.nodes, graph.score, lambda node: _evidence(analysis, graph, node))


@kernel
def _kept_units(
    tokens: Tokens, idf: Floats, first: Ints, last: Ints, last_tag: int
) -> tuple[Ints, Ints]:
    """Every compound, and the single words that say something."""
    is_content, tag = content_words(tokens, last_tag), tokens.tag
    kept_first, kept_last = np.empty(len(first), np.int32), np.empty(len(first), np.int32)
    kept = 0
    for unit in range(len(first)):
        at = first[unit]
        kept_first[kept], kept_last[kept] = at, last[unit]
        kept += (at < last[unit]) | is_content[at] & ((idf[at] > LEAST_IDF) | (tag[at] <= PLACE))
    return kept_first[:kept], kept_last[:kept]


@kernel
def _edge_weights(edges: Edges, frequency: Ints) -> Doubles:
    of_neighbours = np.zeros(len(frequency), np.float64)
    weight = np.empty(len(edges.one), np.float64)
    for edge in range(len(weight)):
        of_neighbours[edges.one[edge]] += frequency[edges.other[edge]]
        of_neighbours[edges.other[edge]] += frequency[edges.one[edge]]
    for edge in range(len(weight)):
        i, j = edges.one[edge], edges.other[edge]
        product = np.float64(frequency[i]) * frequency[j]
        weight[edge] = product / of_neighbours[i] + product / of_neighbours[j]
    return weight


def _evidence(analysis: Analysis, graph: WordGraph, node: int) -> dict[str, Any]:
    one, other, doc_edge = graph.edges
    doc = graph.nodes.doc_phrase.searchsorted(node, "right") - 1
    nearby = np.arange(doc_edge[doc], doc_edge[doc + 1])
    own = nearby[(one[nearby] == node) | (other[nearby] == node)]
    neighbours = [
        {
            "text": spelling(analysis, graph.nodes, one[edge] + other[edge] - node),
            "weight": float(graph.weight[edge]),
        }
        for edge in own[np.argsort(-graph.weight[own], kind="stable")]
    ]
    return {
        "rank": float(graph.rank[node]),
        "in_title": bool(graph.nodes.in_title[node]),
        "neighbours": neighbours,
    }
