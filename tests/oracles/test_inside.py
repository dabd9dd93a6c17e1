"""The group `inside`: known terms that hold a phrase, or pairs of its words, and those that it overlaps in the text."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise

from comparing import assert_agreement, between, least
from reading import KNOWN_CANDIDATES, MIN_COUNT, NGRAMS, OCCURRENCES
from relatives import begins, content, count, count_anywhere, ends, holds_in_middle

# A single word has no pair that could speak against it.
NO_PAIR = between(1e9)


def holds_all(term, words):
    return Counter(words) <= Counter(term)


def oracle(phrase):
    is_long = len(phrase) > 2
    words = content(phrase)

    def apart(pair):
        return count(phrase, lambda term: holds_all(term, pair))

    def adjacent(pair):
        return count_anywhere(phrase, pair) + count(phrase, lambda term: term == pair)

    return {
        "begins terms": count(phrase, lambda term: begins(term, phrase)),
        "ends terms": count(phrase, lambda term: ends(term, phrase)),
        "inside terms": count(phrase, lambda term: holds_in_middle(term, phrase)),
        "one before": count(phrase, lambda term: term[1:] == phrase),
        "one after": count(phrase, lambda term: term[:-1] == phrase),
        "one more": count(phrase, lambda term: len(content(term)) == len(words) + 1 and holds_all(term, words)),
        "first pair": count(phrase, lambda term: is_long and begins(term, phrase[:2])),
        "last pair": count(phrase, lambda term: is_long and ends(term, phrase[-2:])),
        "frame": count(phrase, lambda term: len(term) > 1 and (term[0], term[-1]) == (phrase[0], phrase[-1])),
        "both ends": apart((phrase[0], phrase[-1])),
        "strangest pair": least([adjacent(pair) for pair in pairwise(phrase)] or [NO_PAIR]),
        "loosest pair": least([apart(pair) for pair in combinations(words, 2)] or [NO_PAIR]),
    }


def test_known_terms_that_hold_it(explained):
    assert_agreement(explained, oracle, columns=12)


def known_spans():
    """The first and last place of each known phrase, by sentence."""
    spans = defaultdict(list)
    for term in KNOWN_CANDIDATES:
        for one in OCCURRENCES[term] if len(term) > 1 else []:
            spans[id(one.sentence)].append((one.start, one.end))
    return spans


def overlaps(phrase, spans):
    """An occurrence counts for each term that it overlaps, but a crossing only if the two together are frequent."""
    found = Counter()
    for one in OCCURRENCES[phrase]:

        def is_frequent(start, end, one=one):
            keys = tuple(word.key for word in one.sentence.words[start : end + 1])
            is_unbroken = all(one.sentence.joins(place) for place in range(start + 1, end + 1))
            return is_unbroken and len(NGRAMS.get(keys, [])) >= MIN_COUNT

        terms = spans[id(one.sentence)]
        found["ends known"] += any(start < one.start and end == one.end for start, end in terms)
        for start, end in terms:
            found["inside known"] += start <= one.start and one.end < end
            found["crosses left"] += start < one.start <= end < one.end and is_frequent(start, one.end)
            found["crosses right"] += one.start < start <= one.end < end and is_frequent(one.start, end)
    names = ["ends known", "inside known", "crosses left", "crosses right"]
    return {name: min(found[name] / len(OCCURRENCES[phrase]), 1) for name in names}


def test_known_terms_that_it_overlaps(explained):
    spans = known_spans()
    assert_agreement(explained, lambda phrase: overlaps(phrase, spans), columns=4)
