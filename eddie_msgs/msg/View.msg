# One picture of an object or a room.
sensor_msgs/Image image
sensor_msgs/Image mask  # mono8, non-zero on the object; empty when not known
