"""The colours of the report's figures."""

INK = "#1f2328"
MUTED = "#62676f"
RULE = "#e2e0da"
PAPER = "#fcfbf8"
BLUE = "#1f5fa8"
RUST = "#b4501e"
GREEN = "#2c7350"
PLUM = "#8250a0"

SERIES = (BLUE, RUST, GREEN, PLUM)
"""The colours of successive data series."""

THEME_NAMES = {
    INK: "ink",
    MUTED: "muted",
    RULE: "rule",
    PAPER: "paper",
    BLUE: "blue",
    RUST: "rust",
    GREEN: "green",
    PLUM: "plum",
}
"""Each colour's name in theme.css. The page repaints figures by these names in dark mode."""
