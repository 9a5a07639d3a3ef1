from common.cli import run
from papertrace.competition import make_submission

if __name__ == "__main__":
    run(make_submission)
