from common.cli import run
from papertrace.competition import score

if __name__ == "__main__":
    run(score)
