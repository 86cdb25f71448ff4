"""Turning MIDI messages into sound: two synthesizers, the audio device and WAV files."""
