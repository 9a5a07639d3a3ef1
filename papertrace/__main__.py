"""`python -m papertrace`, which is also how `accelerate launch -m papertrace train` gets in."""

from papertrace.cli import main

main()
