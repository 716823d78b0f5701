# The candidate regions of one peripheral view, the most salient first.
std_msgs/Header header
float64 pan            # rad, at the exposure
float64 tilt
float64 field_width    # rad, the camera's field of view
float64 field_height
Region[] regions
uint32[] present       # ids of map entries that this view confirms
uint32[] absent        # ids of map entries whose place this view shows empty
