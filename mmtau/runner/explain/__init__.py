"""`mmtau explain`: finds out by experiment which mishearing made a voice call fail."""
