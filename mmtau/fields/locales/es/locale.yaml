name: Spanish
