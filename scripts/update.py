from common.cli import run
from papertrace.recommendation import update

if __name__ == "__main__":
    run(update)
