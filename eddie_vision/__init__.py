"""Eddie: an active pair of eyes for a ROS 2 robot."""
