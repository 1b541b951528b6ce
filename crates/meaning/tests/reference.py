#!/usr/bin/env python3
"""Writes reference.json with Sentence Transformers, the models' own implementation."""

import json
from pathlib import Path

from sentence_transformers import CrossEncoder, SentenceTransformer

QUERY = "how do I resolve the conflicts of a merge"
TEXTS = [
    "resolve-conflicts: Resolve git conflicts after a rebase or pull",
    "Übersetze die Seite — 翻译页面, naïve CAFÉ 🙂",
    "refunds: Refund an order through the payment provider. " * 60,
]

vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(TEXTS).tolist()
scores = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2").predict([(QUERY, text) for text in TEXTS]).tolist()
reference = {
    "query": QUERY,
    "texts": TEXTS,
    "vectors": [[round(number, 6) for number in vector] for vector in vectors],
    "scores": [round(score, 5) for score in scores],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference) + "\n")
