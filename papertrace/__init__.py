"""Find the references that a paper grew out of, and recommend what a new paper should cite."""
