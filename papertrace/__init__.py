"""Find the references that a paper grew out of, and recommend what a new paper should cite.

    import papertrace

    for source in papertrace.trace("paper.tei.xml").references[:3]:
        print(source.score, source.title, source.reasons)

Each name is imported on first use, so that the command starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from common.errors import UserError
    from papertrace.genealogy.building import lineage
    from papertrace.genealogy.graph import Lineage
    from papertrace.recommendation import load_recommender
    from papertrace.recommender import Recommender
    from papertrace.sources.batch import trace_all
    from papertrace.sources.results import Failure, Trace
    from papertrace.sources.tracer import Tracer, trace

_HOMES = {
    "Failure": "papertrace.sources.results",
    "Lineage": "papertrace.genealogy.graph",
    "Recommender": "papertrace.recommender",
    "Trace": "papertrace.sources.results",
    "Tracer": "papertrace.sources.tracer",
    "UserError": "common.errors",
    "lineage": "papertrace.genealogy.building",
    "load_recommender": "papertrace.recommendation",
    "trace": "papertrace.sources.tracer",
    "trace_all": "papertrace.sources.batch",
}
__all__ = [
    "Failure", "Lineage", "Recommender", "Trace", "Tracer", "UserError",
    "lineage", "load_recommender", "trace", "trace_all",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
