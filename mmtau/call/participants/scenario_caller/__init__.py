"""The scripted caller for scenarios from a sheet. It needs no model, and goes by wording."""
