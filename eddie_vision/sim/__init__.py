"""Stand-ins for the hardware: a scene renderer and a PTU emulator."""
