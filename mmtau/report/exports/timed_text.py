"""Says in a few words when and how a sound of a timed call came."""

from mmtau.records import Turn


def circumstances(sound: Turn) -> str:
    """Such as " (12.0–14.5 s, backchannel)". It is empty for a turn that has no times."""
    if sound.start_ms is None:
        return ""
    end_ms = sound.start_ms if sound.end_ms is None else sound.end_ms
    notes = [f"{sound.start_ms / 1000:.1f}–{end_ms / 1000:.1f} s"]
    if kind := sound.circumstances.get("kind"):
        notes.append(str(kind))
    if sound.said_source == "recognizer":
        notes.append("transcribed")
    if sound.overlaps:
        notes.append("over the other's speech")
    if sound.interrupted:
        notes.append("cut off")
    return f" ({', '.join(notes)})"
