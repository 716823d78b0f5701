# Where an object is and what space it fills.
geometry_msgs/Point position  # its centre
float32[] points              # x, y, z of each point of its surface
uint8[] colours               # blue, green, red of each point
bool ranged                   # false with one camera: only the bearings mean anything
bool metric                   # false without calibration: the unit is not the metre
