"""Works out why a request to a model failed, and what to tell the user."""
