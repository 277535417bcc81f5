"""Reading tables as people save them: `layout` finds the table, `numbers` and `times` read its cells."""

from svddlib.tools.tables.reader import find_column, name_key, read_table

__all__ = ["find_column", "name_key", "read_table"]
