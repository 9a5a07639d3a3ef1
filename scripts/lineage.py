from common.cli import run
from papertrace.tracing import lineage

if __name__ == "__main__":
    run(lineage)
