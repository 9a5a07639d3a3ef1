from common.cli import run
from papertrace.portal import serve

if __name__ == "__main__":
    run(serve)
