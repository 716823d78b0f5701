# A rectified pair from one exposure. With one camera, `right` is empty.
# Each CameraInfo describes the full image; its binning and ROI say which pixels are here.
std_msgs/Header header
sensor_msgs/Image left
sensor_msgs/Image right
sensor_msgs/CameraInfo left_info
sensor_msgs/CameraInfo right_info
