"""The script that a scikit-learn user would write: character tf-idf, cosine, average linkage."""

import json
import sys
from pathlib import Path

from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer

dataset, output = map(Path, sys.argv[1:])
for problem in json.loads((dataset / "info.json").read_text()):
    files = sorted((dataset / problem["folder"]).glob("*.txt"))
    texts = [file.read_text(encoding="utf-8") for file in files]
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(2, 5)).fit_transform(texts)
    cosines = (vectors @ vectors.T).toarray()
    linkage = AgglomerativeClustering(len(files) // 2, metric="precomputed", linkage="average")
    labels = linkage.fit_predict(1 - cosines)
    clusters = [
        [{"document": f.name} for f, own in zip(files, labels, strict=True) if own == label]
        for label in set(labels)
    ]
    links = [
        {"document1": files[i].name, "document2": files[j].name, "score": cosines[i, j]}
        for i in range(len(files))
        for j in range(i)
    ]
    (output / problem["folder"]).mkdir(parents=True, exist_ok=True)
    (output / problem["folder"] / "clustering.json").write_text(json.dumps(clusters))
    (output / problem["folder"] / "ranking.json").write_text(json.dumps(links))
