"""Rankings that use no known terms, for comparison: frequency, C-value, NPMI and gensim's Phrases."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from harness import BINARY, ROOT, documents, output

Scores = dict[str, float]


def counts(paper_work: Path) -> tuple[Scores, Scores]:
    """The occurrences of each n-gram under the paper's rule, and the mutual information of its first two words."""
    rows = [line.split("\t") for line in output(BINARY, "features", "--work", paper_work).split("\n")[1:-1]]
    return {row[0]: float(row[2]) for row in rows}, {row[0]: float(row[8]) for row in rows}


def c_value(occurrences: Scores) -> Scores:
    """Frantzi, Ananiadou and Mima (2000): frequency, less the mean frequency of the longer phrases that hold it."""
    longer: defaultdict[str, list[float]] = defaultdict(list)
    for phrase, count in occurrences.items():
        words = phrase.split()
        for length in range(2, len(words)):
            for start in range(len(words) - length + 1):
                longer[" ".join(words[start : start + length])].append(count)
    nested = {phrase: sum(found) / len(found) for phrase, found in longer.items()}
    return {
        phrase: math.log2(len(phrase.split())) * (count - nested.get(phrase, 0))
        for phrase, count in occurrences.items()
    }


def npmi(occurrences: Scores, pair_information: Scores, words: int) -> Scores:
    """The normalised mutual information of a phrase's weakest pair of words, times the log of its frequency."""

    def of_pair(pair: str) -> float:
        return pair_information[pair] / -math.log(occurrences[pair] / words)

    def weakest(parts: list[str]) -> float:
        return min(of_pair(" ".join(parts[at : at + 2])) for at in range(len(parts) - 1))

    return {phrase: weakest(phrase.split()) * math.log(count) for phrase, count in occurrences.items()}


def word_runs(work: Path) -> list[list[str]]:
    """The records' text in lower case, cut at punctuation and stop words, without the lone words."""
    stop_words = set((ROOT / "crates/text/data/stopwords.txt").read_text().split())
    runs: list[list[str]] = [[]]
    for document in documents(work):
        for token in re.findall(r"[^\W_]+|\S", f"{document['title']} . {document['abstract']} .".lower()):
            if token[0].isalnum() and token not in stop_words:
                runs[-1].append(token)
            elif len(runs[-1]) > 1:
                runs.append([])
            else:
                runs[-1].clear()
    return runs


def gensim_phrases(runs: list[list[str]]) -> Scores:
    """Two passes of gensim's Phrases with NPMI scoring."""
    from gensim.models.phrases import Phrases

    scores: Counter[str] = Counter()
    sentences: Iterable[list[str]] = runs
    for _ in range(2):
        model = Phrases(sentences, min_count=3, threshold=0.1, scoring="npmi", delimiter=" ").freeze()
        scores |= Counter(model.phrasegrams)
        sentences = [model[sentence] for sentence in sentences]
    return dict(scores)
