"""Pictures and 3D scenes of what Eddie sees. Nothing here knows ROS."""
