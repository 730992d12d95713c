"""The reference pair in retail."""
