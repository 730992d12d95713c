"""The HTTP server through which an agent reaches the business's API and the allowed models."""
