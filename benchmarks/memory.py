"""How much memory a benchmark has taken."""

import resource
import sys


def peak_mib(usage: resource.struct_rusage | None = None) -> int:
    """This process's peak so far, or the peak in another's `usage`."""
    usage = usage or resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)
