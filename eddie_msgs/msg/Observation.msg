# The result of looking at one thing. The shape is in the head's base frame.
std_msgs/Header header
View[] views  # the foveal images; a stereo pair gives two
Shape shape
