"""NCF-id, the paper's ablation: NCF-SciBERT's head on two id embeddings, with no text at all."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from common.knowledge import Lookup
from common.knowledge.corpus import corpus_graph
from common.labels import Example
from common.neural.pairs import PairTracer
from common.neural.tracer import NcfHead
from common.paper import Paper, Reference
from common.solution import Context
from common.splits import inner_split

from .config import Config
from .ids import IdEmbedding, rows_for

PAPERS, REFERENCES = "papers.json", "references.json"


class Model(PairTracer):
    def __init__(self, config: Config, papers: Lookup[int], references: Lookup[int]) -> None:
        super().__init__()
        self.papers = IdEmbedding(papers, config.dimensions, config.unseen_share)
        self.references = IdEmbedding(references, config.dimensions, config.unseen_share)
        self.head = NcfHead(config.dimensions)

    @classmethod
    def fit(cls, config: Config, examples: Sequence[Example], context: Context) -> Self:
        graph = corpus_graph(context.corpus, None)
        train, held_out = inner_split(examples, config.seed)
        papers = [example.paper for example in train]
        references = [reference for paper in papers for reference in paper.references]
        torch.manual_seed(config.seed)
        model = cls(config, rows_for(graph, papers), rows_for(graph, references))
        model.learn_pairs(config, torch.optim.Adam, train, held_out, context.workspace)
        return model

    def pair_logits(self, papers: Sequence[Paper], references: Sequence[Sequence[Reference]]) -> Tensor:
        citing = [paper for paper, own in zip(papers, references, strict=True) for _ in own]
        return self.head(self.papers(citing), self.references([r for own in references for r in own]))

    def save(self, folder: Path) -> None:
        self.papers.rows.save(folder / PAPERS)
        self.references.rows.save(folder / REFERENCES)
        self.save_weights(folder)

    @classmethod
    def load(cls, config: Config, folder: Path) -> Self:
        model = cls(config, Lookup.load(folder / PAPERS), Lookup.load(folder / REFERENCES))
        model.load_weights(folder)
        return model
