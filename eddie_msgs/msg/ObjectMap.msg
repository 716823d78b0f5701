# Every object that Eddie has seen, in the header's frame.
std_msgs/Header header
MapObject[] objects
