"""The built-in kinds of field. Each module under this folder defines one, as `KIND`."""
