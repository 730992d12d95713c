"""A business's records. Each medium is written to bytes, and can be read back from them."""
