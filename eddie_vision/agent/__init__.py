"""The attend-look-decide cycle, commands and replies."""
