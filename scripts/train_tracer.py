from common.cli import run
from papertrace.tracing import train_tracer

if __name__ == "__main__":
    run(train_tracer)
