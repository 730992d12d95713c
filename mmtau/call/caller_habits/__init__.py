"""When the caller of a duplex call talks. It needs no model, no audio and no clock."""
