"""Commands, tables and model files, running and exporting notebooks, and course tools."""
