"""The keyboard modes, with MIDI learn and the recording."""
