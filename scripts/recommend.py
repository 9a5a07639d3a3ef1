from common.cli import run
from papertrace.recommendation import recommend

if __name__ == "__main__":
    run(recommend)
