"""The parts of `papertrace compare`: saved validations, their figures, and those as text and as a chart."""
