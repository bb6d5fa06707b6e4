#!/usr/bin/env python3
"""Rank the text files under the working folder by plain BM25, as the baseline for `rtk rgai`.

    scripts/bm25_search.py QUERY

Each file is one document. Identifiers are split, and nothing is stemmed or weighted.
"""

import argparse
import math
import re
from collections import Counter
from pathlib import Path

K1 = 1.2
B = 0.75
RESULTS = 8
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")

Documents = dict[str, Counter[str]]


def words(text: str) -> list[str]:
    return [word.lower() for word in WORD.findall(text)]


def read(root: Path) -> Documents:
    documents: Documents = {}
    for file in sorted(root.rglob("*")):
        path = file.relative_to(root)
        if file.is_file() and ".git" not in path.parts and b"\0" not in (data := file.read_bytes()):
            documents[path.as_posix()] = Counter(words(data.decode(errors="replace")))
    return documents


def rank(documents: Documents, query: str) -> list[str]:
    lengths = {path: counts.total() for path, counts in documents.items()}
    average = sum(lengths.values()) / max(len(lengths), 1)
    scores: dict[str, float] = {}
    for word in dict.fromkeys(words(query)):
        having = {path: counts[word] for path, counts in documents.items() if word in counts}
        rarity = math.log(1 + (len(documents) - len(having) + 0.5) / (len(having) + 0.5))
        for path, count in having.items():
            saturation = count / (count + K1 * (1 - B + B * lengths[path] / average))
            scores[path] = scores.get(path, 0) + rarity * saturation
    return sorted(scores, key=lambda path: (-scores[path], path))[:RESULTS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("query")
    query = parser.parse_args().query
    print(*rank(read(Path.cwd()), query), sep="\n")


if __name__ == "__main__":
    main()
