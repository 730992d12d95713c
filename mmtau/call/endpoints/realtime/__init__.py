"""A speech-to-speech model as the agent, reached by OpenAI's Realtime protocol."""
