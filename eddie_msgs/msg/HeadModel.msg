# What the head has learnt about its cameras by looking around.
float64[3] skew  # how they sit on the head: a rotation vector about x, y and z, in rad
float64 zoom     # the true focal length of an uncalibrated camera over the assumed one
