#!/usr/bin/env python3
"""Tags a tokenised sentence a line with spaCy, and answers word_TAG.

usage: medphrase run --tagger-command "python3 scripts/spacy_tagger.py [MODEL]"
"""

import sys

import spacy
from spacy.tokens import Doc


def main(model: str = "en_core_web_sm") -> None:
    nlp = spacy.load(model, exclude=["parser", "ner", "lemmatizer"])
    # A ready-made Doc keeps spaCy from cutting the tokens again.
    sentences = (Doc(nlp.vocab, words=line.decode().split()) for line in sys.stdin.buffer)
    for sentence in nlp.pipe(sentences, batch_size=128):
        answer = " ".join(f"{token.text}_{token.tag_ or 'XX'}" for token in sentence)
        sys.stdout.buffer.write(f"{answer}\n".encode())
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
