"""Invent the papers in this folder. Run it to write `papers.jsonl` and `citations.csv` again."""

import csv
import json
import random
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

PAPERS = 400
SUBJECTS = {
    "vision": ["image segmentation", "object detection", "depth estimation", "optical flow"],
    "language": ["machine translation", "question answering", "text summarisation", "dependency parsing"],
    "graphs": ["link prediction", "node classification", "community detection", "graph matching"],
    "speech": ["speech recognition", "speaker verification", "voice conversion", "keyword spotting"],
    "control": ["robot grasping", "motion planning", "legged locomotion", "drone navigation"],
}
METHODS = [
    "attention", "contrastive learning", "distillation", "diffusion", "kernel methods", "recurrent memory",
    "data augmentation", "pruning",
]  # fmt: skip
QUALITIES = ["robust", "efficient", "scalable", "interpretable", "few-shot", "online", "private", "adaptive"]


def main() -> None:
    rng, papers, citations, cited = random.Random(0), [], [], Counter()
    for number in range(PAPERS):
        field = rng.choice(list(SUBJECTS))
        task, method, quality = rng.choice(SUBJECTS[field]), rng.choice(METHODS), rng.choice(QUALITIES)
        # A paper cites its own task and method, and favours what is recent and already cited.
        weights = [
            (0.02 + 6 * (task == t) + (field == f) / 2 + (method == m))
            * (1 + cited[i]) ** 0.7
            * 0.995 ** (number - i)
            for i, (_, f, t, m) in enumerate(papers)
        ]
        chosen = sorted(set(rng.choices(range(number), weights, k=rng.randint(3, 8)))) if number else []
        cited.update(chosen)
        citations += [(f"p{number:03}", f"p{other:03}") for other in chosen]
        record = {
            "id": f"p{number:03}",
            "title": f"{quality.capitalize()} {task} with {method}",
            "abstract": f"We apply {method} to {task}, a problem in {field}. The result is {quality}.",
            "authors": [f"{letter}. {field.capitalize()}" for letter in rng.sample("ABCDEFGHIJ", 2)],
            "date": (date(2018, 1, 1) + timedelta(days=number * 5.45)).isoformat(),
        }
        papers.append((record, field, task, method))

    folder = Path(__file__).parent
    (folder / "papers.jsonl").write_text("".join(json.dumps(record) + "\n" for record, *_ in papers))
    with (folder / "citations.csv").open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("citing", "cited"), *citations])


if __name__ == "__main__":
    main()
