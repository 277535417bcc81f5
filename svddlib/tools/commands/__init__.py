"""One module a command. Each imports what is heavy inside its function, to keep `svdd --help` quick."""
