"""What a run does only for deployed voice agents."""
