# An SDK has __init__.py here, which the generator writes.
