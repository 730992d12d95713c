"""What happens to speech between the speaker and the recogniser."""
