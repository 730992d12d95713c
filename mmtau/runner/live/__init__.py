"""What a run does only for deployed voice agents: a check before it, and doubt about grades."""
