from common.cli import run
from papertrace.tracing import trace

if __name__ == "__main__":
    run(trace)
