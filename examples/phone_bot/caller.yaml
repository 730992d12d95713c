description: You have lost your phone, and are in a hurry.
turn_taking:
  interrupts: 1  # Cuts in as soon as it has heard the question.
  listens_ms: 5000
  keypad: 1  # Always takes up an offer to use the keypad.
  reply_after_ms: 1500
  prompt_after_ms: 30000  # The bot's local models may take their time.
  backchannels_per_minute: 0
  coughs_per_minute: 0
  asides_per_minute: 0
