"""The pan-tilt unit, cameras and speech."""
