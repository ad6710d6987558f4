"""One module per command: its docstring is the help, and main(argv) returns the exit status."""
