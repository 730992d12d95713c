"""Calls a deployed bot as Twilio would, through its voice webhook and a Media Stream."""
