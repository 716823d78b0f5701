"""The location recognizer and the RobotVision score."""
