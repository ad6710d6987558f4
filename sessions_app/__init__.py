"""The desk's rules and data, a package per concern."""
