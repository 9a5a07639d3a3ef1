from common.cli import run
from papertrace.comparison import compare

if __name__ == "__main__":
    run(compare)
