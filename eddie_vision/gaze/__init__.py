"""Stereo matching, head geometry, the saccade model and foveal capture."""
