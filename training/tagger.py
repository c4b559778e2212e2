"""Distil spaCy's English tagger (en_core_web_sm, MIT) into one small table of weights."""

from dataclasses import replace

import numpy as np
import spacy
from scipy.sparse import csr_array
from sklearn.linear_model import SGDClassifier

from training.corpora import ENGLISH, train_splits
from yaodian.batching import batches
from yaodian.document import Document
from yaodian.kernels import kernel
from yaodian.modelfile import save_model
from yaodian.text import clean, tags
from yaodian.text.analyzer import find_words
from yaodian.text.lexicon import built_in_lexicon
from yaodian.text.tagger import (
    ENGLISH_TAGS,
    FEATURE_COUNT,
    TAGGER_FILE,
    WEIGHT_ROWS,
    feature_rows,
    is_english_word,
)
from yaodian.text.trie import build_trie

PENN_TAGS = {
    tags.NAME: "NNP NNPS",
    tags.NOUN: "NN NNS FW",
    tags.VERBAL_NOUN: "VBG",
    tags.ADJECTIVE: "JJ JJR JJS AFX",
    tags.PARTICIPLE: "VBN",
    tags.VERB: "VB VBD VBP VBZ MD",
    tags.ADVERB: "RB RBR RBS WRB",
    tags.PRONOUN: "PRP PRP$ WP WP$ WDT EX",
    tags.PREPOSITION: "IN TO CC RP",
    tags.PARTICLE: "DT PDT POS UH",
    tags.MEASURE: "CD",
}
TAG_OF = {name: tag for tag, names in PENN_TAGS.items() for name in names.split()}
CALENDAR = set(
    "January February March April May June July August September October November December "
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday Jan Feb Aug Sept Oct Nov Dec".split()
)
UNTAGGED = 255
RESTYLED_SHARE = 8  # one document in this many is also learned in lower case, and in Title Case


@kernel
def _examples(chars, tokens):
    rows = np.zeros((len(tokens.key), FEATURE_COUNT), np.uint32)
    usable = np.zeros(len(tokens.key), np.bool_)
    for at in range(len(tokens.key)):
        usable[at] = is_english_word(tokens, at)
        if usable[at]:
            feature_rows(chars, tokens, at, rows[at])
    return rows, usable


def teacher_tags(teacher, documents: list[Document]) -> list[np.ndarray]:
    """For each document, the teacher's tag of each character in its layout."""
    result = []
    for parsed in teacher.pipe(f"{d.title}\n{d.text}\n" for d in documents):
        by_char = np.full(len(parsed.text), UNTAGGED, np.uint8)
        for word in parsed:
            tag = tags.TIME if word.text in CALENDAR else TAG_OF.get(word.tag_, UNTAGGED)
            # spaCy splits at hyphens; a word that ends in a participle (rule-based) describes.
            if word.i and parsed[word.i - 1].tag_ == "HYPH" and tag > tags.NOUN:
                tag = tags.ADJECTIVE
            by_char[word.idx : word.idx + len(word)] = tag
        result.append(by_char)
    return result


def examples(documents: list[Document], truth: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    no_user_words, _ = build_trie([])
    all_rows, all_tags, answers = [], [], iter(truth)
    for batch in batches(documents):
        text = clean(batch)
        tokens = find_words(text.chars, text.kinds, built_in_lexicon(), no_user_words)
        rows, usable = _examples(text.chars, tokens)
        wanted = np.concatenate([next(answers) for _ in batch])[tokens.end - 1]
        usable &= wanted != UNTAGGED
        all_rows.append(rows[usable])
        all_tags.append(wanted[usable])
    return np.concatenate(all_rows), np.concatenate(all_tags)


def main() -> None:
    teacher = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    documents = train_splits(ENGLISH)
    truth = teacher_tags(teacher, documents)
    held_out = examples(documents[::20], truth[::20])
    del documents[::20], truth[::20]
    for at in range(0, len(documents), RESTYLED_SHARE):
        if (documents[at].title + documents[at].text).isascii():
            title, text = documents[at].title, documents[at].text
            documents.append(replace(documents[at], title=title.title(), text=text.lower()))
            truth.append(truth[at])
    rows, wanted = examples(documents, truth)
    starts = np.arange(0, rows.size + 1, FEATURE_COUNT, dtype=np.int32)
    matrix = csr_array(
        (np.ones(rows.size, np.float32), rows.ravel().astype(np.int32), starts),
        (len(rows), WEIGHT_ROWS),
    )
    model = SGDClassifier(
        "modified_huber", alpha=2e-6, learning_rate="constant", eta0=0.01, max_iter=8, tol=None,
        average=True, fit_intercept=False, random_state=0,
    ).fit(matrix, wanted)  # fmt: skip
    weights = model.coef_[model.classes_.searchsorted(ENGLISH_TAGS)].T
    weights = np.round(weights * (127 / np.abs(weights).max())).astype(np.int8)
    guessed = np.array(ENGLISH_TAGS)[weights[held_out[0]].sum(1).argmax(1)]
    print(f"agrees with its teacher on {np.mean(guessed == held_out[1]):.1%} of held-out words")
    save_model(TAGGER_FILE, "tagger", 1, {"weights": weights}, {})


if __name__ == "__main__":
    main()
