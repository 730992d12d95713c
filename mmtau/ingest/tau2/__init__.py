"""τ-bench and τ²-bench files, in and out."""
