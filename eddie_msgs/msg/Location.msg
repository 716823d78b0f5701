# The room that one frame shows. The header is that frame's.
std_msgs/Header header
Answer answer
