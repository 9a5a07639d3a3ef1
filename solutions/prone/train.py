"""Train this solution. `--help` lists its flags."""

from common.train_command import train_command


def main(argv: list[str] | None = None) -> None:
    train_command(__file__, argv)


if __name__ == "__main__":
    main()
