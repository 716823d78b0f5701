import numpy as np
import skimage.data

from eddie_vision.features.sift import root_sift, sift


def test_a_blank_image_has_no_features():
    found = sift(np.zeros((40, 40, 3), np.uint8))
    assert found.frames.shape == (0, 4)
    assert root_sift(found.descriptors).shape == (0, 128)


def test_features_lie_inside_the_mask_and_their_roots_have_unit_length():
    image = skimage.data.camera()[::2, ::2]
    mask = np.zeros_like(image)
    mask[:, 128:] = 1
    found = sift(image, mask)
    assert found.frames[:, 0].min() > 127
    np.testing.assert_allclose(np.linalg.norm(root_sift(found.descriptors), axis=1), 1, rtol=1e-5)
