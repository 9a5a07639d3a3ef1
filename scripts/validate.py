from common.cli import run
from papertrace.competition import validate

if __name__ == "__main__":
    run(validate)
