from common.cli import run
from papertrace.lineages import lineage

if __name__ == "__main__":
    run(lineage)
