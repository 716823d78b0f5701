import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.display.description import Description
from eddie_vision.gaze.rig import Eye, Gaze, Lens

small = st.floats(-0.1, 0.1)


@given(
    st.floats(-2.7, 2.7), st.floats(-0.8, 0.5), st.floats(0, 0.4), st.tuples(small, small, small)
)
def test_the_urdf_puts_each_camera_where_the_rig_does(pan, tilt, baseline, skew):
    poses = Description(baseline, skew).base_from_links(Gaze(pan, tilt))
    for side, offset in (("left", baseline / 2), ("right", -baseline / 2)):
        eye = Eye(Lens(1, 0, 0, 1, 1), Gaze(pan, tilt), offset, skew)
        pose = poses[f"stereo_{side}_optical_frame"]
        np.testing.assert_allclose(pose.translation, eye.centre, atol=1e-9)
        np.testing.assert_allclose(pose.rotation.as_matrix(), eye.base_from_optical, atol=1e-9)
