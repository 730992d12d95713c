"""The rules that write English text out for a synthesiser."""
