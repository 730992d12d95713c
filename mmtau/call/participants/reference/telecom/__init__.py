"""The reference pair in telecom."""
