"""The effects that a channel applies to speech, such as noise, echo and phone codecs."""
