from common.cli import run
from papertrace.download import download_data

if __name__ == "__main__":
    run(download_data)
