"""The reference submission: an agent that knows every rule and handles every API defect."""
