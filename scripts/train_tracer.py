from common.cli import run
from papertrace.calibrating import train_tracer

if __name__ == "__main__":
    run(train_tracer)
