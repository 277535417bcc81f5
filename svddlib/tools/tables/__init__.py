"""Reading tables as people save them: `layout` finds the table, `numbers` and `times` read its cells."""

from svddlib.tools.tables.names import find_column, name_key
from svddlib.tools.tables.reader import read_table

__all__ = ["find_column", "name_key", "read_table"]
