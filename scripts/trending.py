from common.cli import run
from papertrace.recommendation import trending

if __name__ == "__main__":
    run(trending)
