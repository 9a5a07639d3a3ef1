"""What neural solutions share. Importing a module of this package needs the `neural` extra."""
