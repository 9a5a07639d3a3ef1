"""What solutions share. Nothing here knows any solution."""
