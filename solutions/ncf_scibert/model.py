"""NCF-SciBERT: one encoder reads the paper, another reads the reference, and an MLP scores the pair.

The towers never see each other's text, so a paper is encoded once for all its references.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from common.knowledge import Lookup
from common.knowledge.corpus import corpus_graph
from common.labels import Example
from common.neural.encoder import TextEncoder
from common.neural.pairs import PairTracer
from common.neural.tracer import NcfHead
from common.paper import Paper, Reference
from common.solution import Context
from common.splits import inner_split

from .config import Config
from .inputs import Listing, catalogue_of, paper_text, reference_text

CATALOGUE = "catalogue.json"


class Model(PairTracer):
    def __init__(self, encoder: str | Path, max_length: int, *, weights: bool = True) -> None:
        super().__init__()
        self.paper_tower = TextEncoder(encoder, max_length, weights=weights)
        self.reference_tower = TextEncoder(encoder, max_length, weights=weights)
        self.head = NcfHead(self.paper_tower.width)
        self.catalogue = Lookup[Listing]()

    @classmethod
    def fit(cls, config: Config, examples: Sequence[Example], context: Context) -> Self:
        torch.manual_seed(config.seed)
        model = cls(config.encoder, config.max_length)
        if config.dblp:
            model.catalogue = catalogue_of(corpus_graph(context.corpus, config.dblp))
        train, held_out = inner_split(examples, config.seed)
        model.learn_pairs(config, torch.optim.Adam, train, held_out, context.workspace)
        return model

    def pair_logits(self, papers: Sequence[Paper], references: Sequence[Sequence[Reference]]) -> Tensor:
        listing = self.catalogue.get
        of_papers = self.paper_tower.read([paper_text(paper, listing(paper)) for paper in papers])
        of_references = self.reference_tower.read(
            [reference_text(r, listing(r)) for own in references for r in own]
        )
        counts = torch.tensor([len(own) for own in references], device=of_papers.device)
        return self.head(of_papers.repeat_interleave(counts, dim=0), of_references)

    def save(self, folder: Path) -> None:
        self.paper_tower.save_architecture(folder / "encoder")
        self.save_weights(folder)
        self.catalogue.save(folder / CATALOGUE)

    @classmethod
    def load(cls, config: Config, folder: Path) -> Self:
        model = cls(folder / "encoder", config.max_length, weights=False)
        model.load_weights(folder)
        if config.dblp:
            model.catalogue = Lookup.load(folder / CATALOGUE)
        return model
