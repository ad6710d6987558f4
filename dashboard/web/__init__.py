"""The pages: a module for each group, built on `core`."""
