uint32 id
string label        # empty for an unnamed object
string identity     # the recognizer's name for it, which an unnamed object has too
float64 confidence
string room         # empty when the room was not known
builtin_interfaces/Time last_seen  # wall clock
bool gone           # its place was later seen empty
bool here           # false when the shape belongs to another room's frame
Shape shape
sensor_msgs/CompressedImage thumbnail
