"""The reference agent and the scripted caller for the airline."""
