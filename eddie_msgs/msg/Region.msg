# Something worth a look, in the head's base frame.
geometry_msgs/Point position  # at a nominal range when `ranged` is false
bool ranged
float64 width                 # rad
float64 height                # rad
float64 saliency              # 0 to 1
uint8[3] colour               # mean blue, green and red
bool novel                    # brought before a fixed camera of late, as a held thing is
Shape[<=1] shape              # only where stereo showed the whole thing clearly
float32[] outline             # with a shape: x, y, z of each corner of its silhouette
