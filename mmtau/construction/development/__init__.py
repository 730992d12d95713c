"""What `mmtau build serve` offers the developer while they build their agent."""
