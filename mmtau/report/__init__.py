"""Views of a run: the HTML page, the terminal's tables, exports and data frames."""
