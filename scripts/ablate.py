from common.cli import run
from papertrace.recommendation import ablate

if __name__ == "__main__":
    run(ablate)
