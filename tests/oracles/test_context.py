"""The group `context`: counts, and the text in and around a phrase."""

import csv
import math
from collections import Counter
from functools import cache
from statistics import mean

from comparing import assert_agreement
from harness import BINARY, list_of, output
from invented import CONNECTORS, LEXICON, RECORDS
from reading import (
    CANDIDATE_PHRASES,
    CANDIDATE_WORDS,
    CANDIDATES,
    KNOWN_CANDIDATES,
    NGRAMS,
    OCCURRENCES,
    SENTENCES,
    key_of,
)

TOTAL_WORDS = sum(len(sentence.words) for sentence in SENTENCES)
PHRASES = [phrase for phrase in OCCURRENCES if len(phrase) > 1]
# Beyond this many occurrences, shares come from a sample and no oracle could be exact.
MOST_SAMPLED = 100
MOST_SAMPLED_OF_WORD = 40


def count(words):
    return len(OCCURRENCES.get(words, []))


def is_sampled(phrase):
    return count(phrase) > (MOST_SAMPLED_OF_WORD if len(phrase) == 1 else MOST_SAMPLED)


def documents(occurrences):
    return {one.sentence.record for one in occurrences}


@cache
def repetition(words):
    return count(words) / len(documents(OCCURRENCES[words]))


def share(truths):
    truths = list(truths)
    return sum(truths) / len(truths) if truths else 0


def is_capitalised(word):
    return word.text.istitle()


def test_the_candidates_are_those_of_brute_force(work):
    rows = [line.split("\t") for line in output(BINARY, "features", "--work", work).splitlines()[1:]]
    found = {tuple(row[0].split()): int(row[2]) for row in rows}
    assert found == {phrase: count(phrase) for phrase in CANDIDATE_PHRASES}
    assert 20 < len(KNOWN_CANDIDATES) < len(LEXICON) < len(CANDIDATES)
    assert max(map(count, CANDIDATE_PHRASES)) <= MOST_SAMPLED


def test_the_listed_words_are_those_of_brute_force(work):
    with list_of(work).open(encoding="utf-8") as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["form"] == "word"]
    found = [(key_of(row["phrase"].removesuffix("'s")), int(row["occurrences"]), int(row["documents"])) for row in rows]
    new = [word for word in CANDIDATE_WORDS if word not in LEXICON]
    assert sorted(found) == sorted((word[0], count(word), len(documents(OCCURRENCES[word]))) for word in new)
    assert 20 < len(new) < len(CANDIDATE_WORDS) - 20


def test_every_column_has_an_oracle(explained):
    """A new column needs a formula in the file of its group, and then a larger number here."""
    assert {len(one.columns) for one in explained.values()} == {256}


def association(pair, phrase):
    """The log odds ratio and the mutual information. A pair with a connector counts as often as the phrase does."""
    both = count(pair) or count(phrase)
    first = count(pair[:1])
    second = count(pair[1:])
    neither = TOTAL_WORDS - first - second + both
    odds = (both + 0.5) * (neither + 0.5) / ((first - both + 0.5) * (second - both + 0.5))
    return math.log(odds), math.log(both * TOTAL_WORDS / (first * second))


def trimmed(words):
    """A part of a phrase, less the connectors at its ends."""
    content = [place for place, word in enumerate(words) if word not in CONNECTORS]
    return words[content[0] : content[-1] + 1]


def counts(phrase):
    own = count(phrase)
    records = documents(OCCURRENCES[phrase])
    years = [year for one in OCCURRENCES[phrase] if (year := RECORDS[one.sentence.record].year)]
    # A single word is as a phrase whose parts never occur apart.
    splits = [(count(trimmed(phrase[:at])), count(trimmed(phrase[at:]))) for at in range(1, len(phrase))]
    splits = splits or [(own, own)]

    def alone(part):
        return sum(one.sentence.record in records for one in NGRAMS[part]) - own

    of_parts = [0] * 6
    if len(phrase) > 1:
        of_parts = [-alone(phrase[1:]) / own, -alone(phrase[:-1]) / own]
        of_parts += [*association(phrase[:2], phrase), *association(phrase[-2:], phrase)]
    sampled = {
        "whole documents": len(documents(one for one in OCCURRENCES[phrase] if one.is_whole)),
        "year": mean(years) - 2000 if years else -200,
    }
    return ({} if is_sampled(phrase) else sampled) | {
        "f1": own,
        **dict(zip(["f2", "f3", "f6", "f7", "f8", "f9"], of_parts, strict=True)),
        "f10": -sum(other[0] == phrase[0] for other in PHRASES),
        "f11": -sum(other[-1] == phrase[-1] for other in PHRASES),
        "documents": len(records),
        "repetition": repetition(phrase),
        "words": len(phrase),
        "letters": len("".join(phrase)),
        "of": "of" in phrase,
        "and": "and" in phrase,
        "connector": bool(set(phrase) & CONNECTORS - {"of", "and", "the"}),
        "weakest split": min(math.log(own * TOTAL_WORDS / (left * right)) for left, right in splits),
        "weakest overlap": min(2 * own / (left + right) for left, right in splits),
        "of prefix": own / splits[-1][0],
        "of suffix": own / splits[0][1],
        "keyword": sum(phrase in record.keywords for record in RECORDS),
    }


def test_counts(explained):
    assert_agreement(explained, counts, columns=23)


def long_forms(sentence):
    """The first and last place of the words that an abbreviation in brackets spells with its initials."""
    for place, word in enumerate(sentence.words):
        if (word.token_before, word.token_after) == ("(", ")") and word.text.isupper():
            start = place - len(word.key)
            if start >= 0 and "".join(one.key[0] for one in sentence.words[start:place]) == word.key:
                yield start, place - 1


def marks(one):
    """What is true of one occurrence."""
    start = one.start
    end = one.end
    before = one.first.token_before.lower()
    after = one.last.token_after
    inner_tags = {word.tag for word in one.words[1:-1]}
    defined = list(long_forms(one.sentence))
    return {
        "whole": one.is_whole,
        "opens": one.opens,
        "closes": one.closes,
        "inner verb": bool(inner_tags & {"verb", "adverb"}),
        "inner participle": "participle" in inner_tags,
        "inner adjective": "adjective" in inner_tags,
        "cuts left": before == "-",
        "cuts right": after == "-",
        "one word": all(word.token_before == "-" for word in one.words[1:]),
        "first hyphen": one.first.token_after == "-",
        "last hyphen": one.last.token_before == "-",
        "possessive": one.first.has_possessive,
        "title": one.sentence.number == 0,
        "first sentence": one.sentence.number == 1,
        "opens sentence": start == 0,
        "first capital": one.is_mid_sentence and is_capitalised(one.first),
        "last capital": one.sentence.number > 0 and is_capitalised(one.last),
        "first symbol": one.first.text.isupper(),
        "last symbol": one.last.text.isupper(),
        "first s": one.first.text.endswith("s"),
        "last s": one.last.text.endswith("s"),
        "abbreviated": (start, end) in defined,
        "in long form": any(first <= start and end <= last and last - first > end - start for first, last in defined),
        "around long form": any(start < first and last == end for first, last in defined),
        "listed": (before == "," and after in (",", "and", "or", ")")) or (before == "(" and after in (",", ")")),
        **{f"after {word}": before == word for word in ("the", "a", "of", "with", "by", "in")},
        "before of": after == "of",
        "before is": after in ("is", "are"),
        "before bracket": after == "(",
    }


def tags(one):
    outside = ["noun", "adjective", "participle", "verb", "determiner", "preposition", "conjunction", "number"]
    inside = ["noun", "adjective", "participle", "verb", "adverb", "number"]
    return {
        **{f"before {tag}": one.first.tag_before == tag for tag in [*outside, "punctuation"]},
        **{f"first {tag}": one.first.tag == tag for tag in inside},
        **{f"last {tag}": one.last.tag == tag for tag in inside},
        **{f"after {tag}": one.last.tag_after == tag for tag in [*outside, "punctuation"]},
    }


def shares(describe, phrase):
    if is_sampled(phrase):
        return {}
    described = [describe(one) for one in OCCURRENCES[phrase]]
    return {name: share(one[name] for one in described) for name in described[0]}


def test_shares_of_its_occurrences(explained):
    assert_agreement(explained, lambda phrase: shares(marks, phrase), columns=34)


def test_tags_in_and_around_it(explained):
    assert_agreement(explained, lambda phrase: shares(tags, phrase), columns=30)


def extension(one, side):
    """The words that make the shortest longer phrase on one side: any connectors, and then one other word."""
    sentence = one.sentence
    step = -1 if side == "left" else 1
    place = one.start if side == "left" else one.end
    passed = ()
    while sentence.joins(max(place, place + step)):
        place += step
        passed += (sentence.words[place].key,)
        if sentence.words[place].is_content:
            return passed
    return None


def neighbours(phrase):
    total = count(phrase)
    if is_sampled(phrase):
        return {}
    columns = {}
    most_bound = 0
    for side in ("left", "right"):
        extensions = Counter(extension(one, side) for one in OCCURRENCES[phrase])
        free = extensions.pop(None, 0)
        direct = [times for words, times in extensions.items() if len(words) == 1]
        connected = [times for words, times in extensions.items() if len(words) > 1]
        columns[f"{side} extended"] = sum(direct) / total
        columns[f"{side} commonest"] = max(direct, default=0) / total
        columns[f"{side} connected"] = max(connected, default=0) / total
        columns[f"{side} variety"] = (len(extensions) + free) / total
        most_bound = max([most_bound, *extensions.values()])
    freedom = (total - most_bound + 0.5) / (total + 1)
    return columns | {"fragment": most_bound / (total + 2), "freedom": freedom, "only a piece": freedom < 0.06}


def test_longer_phrases_around_it(explained):
    assert_agreement(explained, neighbours, columns=11)


@cache
def usage(word):
    everywhere = OCCURRENCES[(word,)]
    tagged = [one for one in everywhere if one.sentence.is_tagged]
    return {
        "count": len(everywhere),
        "repetition": repetition((word,)),
        "letters": len(word),
        "digits": share(letter.isdigit() for letter in word),
        **{tag: share(one.first.tag == tag for one in tagged) for tag in ("noun", "adjective", "participle", "verb")},
        "opens": share(one.opens for one in tagged),
        "closes": share(one.closes for one in tagged),
        "alone": share(one.is_whole for one in tagged),
        "capital": share(is_capitalised(one.first) for one in everywhere if one.is_mid_sentence),
        "title": share(one.sentence.number == 0 for one in everywhere),
        "after hyphen": share(one.first.token_before == "-" for one in everywhere),
        "before hyphen": share(one.first.token_after == "-" for one in everywhere),
    }


def words(phrase):
    return {
        **{f"first word {name}": value for name, value in usage(phrase[0]).items()},
        **{f"last word {name}": value for name, value in usage(phrase[-1]).items()},
        "rarest word": min(count((word,)) for word in phrase),
        "least repeated word": min(repetition((word,)) for word in phrase),
    }


def test_how_its_words_are_used_throughout_the_corpus(explained):
    assert_agreement(explained, words, columns=32)
