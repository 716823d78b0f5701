<?xml version="1.0"?>
<!-- A PTU-D46 that carries two cameras. The joints agree with eddie_vision/gaze/rig.py; the shapes
     are only a likeness. The state publisher sets the baseline and the cameras' skew. -->
<robot name="eddie">
  <material name="black"><color rgba="0.13 0.13 0.15 1"/></material>
  <material name="graphite"><color rgba="0.36 0.38 0.42 1"/></material>
  <material name="aluminium"><color rgba="0.82 0.84 0.87 1"/></material>
  <material name="glass"><color rgba="0.35 0.7 1 1"/></material>

  <link name="ptu_base_link">
    <visual>
      <origin xyz="0 0 0.004"/>
      <geometry><box size="0.076 0.076 0.008"/></geometry>
      <material name="aluminium"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.029"/>
      <geometry><box size="0.05 0.05 0.042"/></geometry>
      <material name="graphite"/>
    </visual>
  </link>

  <joint name="ptu_base" type="fixed">
    <parent link="ptu_base_link"/>
    <child link="ptu_pan_link"/>
    <origin xyz="0 0 0.05"/>
  </joint>
  <link name="ptu_pan_link"/>

  <joint name="ptu_pan" type="revolute">
    <parent link="ptu_pan_link"/>
    <child link="ptu_tilt_link"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.774" upper="2.774" effort="1" velocity="2.6"/>
  </joint>
  <link name="ptu_tilt_link">
    <visual>
      <origin xyz="0 0 0.008"/>
      <geometry><cylinder radius="0.022" length="0.016"/></geometry>
      <material name="aluminium"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.0405" rpy="1.5707963267949 0 0"/>
      <geometry><cylinder radius="0.025" length="0.07"/></geometry>
      <material name="graphite"/>
    </visual>
  </link>

  <!-- Positive tilt looks up. -->
  <joint name="ptu_tilt" type="revolute">
    <parent link="ptu_tilt_link"/>
    <child link="ptu_tilted_link"/>
    <origin xyz="0 0 0.0405"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-0.814" upper="0.542" effort="1" velocity="2.6"/>
  </joint>
  <link name="ptu_tilted_link">
    <visual>
      <origin xyz="0 0.038 0.014"/>
      <geometry><box size="0.03 0.005 0.05"/></geometry>
      <material name="aluminium"/>
    </visual>
    <visual>
      <origin xyz="0 -0.038 0.014"/>
      <geometry><box size="0.03 0.005 0.05"/></geometry>
      <material name="aluminium"/>
    </visual>
  </link>

  <joint name="ptu_mount" type="fixed">
    <parent link="ptu_tilted_link"/>
    <child link="ptu_mount_link"/>
    <origin xyz="0 0 0.039"/>
  </joint>
  <link name="ptu_mount_link">
    <visual>
      <origin xyz="-0.015 0 0.003"/>
      <geometry><box size="0.05 0.19 0.006"/></geometry>
      <material name="aluminium"/>
    </visual>
  </link>

  <joint name="stereo" type="fixed">
    <parent link="ptu_mount_link"/>
    <child link="stereo_link"/>
    <origin xyz="0 0 0.021"/>
  </joint>
  <link name="stereo_link"/>

  <joint name="stereo_left" type="fixed">
    <parent link="stereo_link"/>
    <child link="stereo_left_optical_frame"/>
    <origin xyz="0 0.06 0" rpy="-1.5707963267949 0 -1.5707963267949"/>
  </joint>
  <link name="stereo_left_optical_frame">
    <visual>
      <origin xyz="0 0 -0.02"/>
      <geometry><box size="0.03 0.03 0.036"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.012"/>
      <geometry><cylinder radius="0.014" length="0.028"/></geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.0265"/>
      <geometry><cylinder radius="0.011" length="0.001"/></geometry>
      <material name="glass"/>
    </visual>
  </link>

  <joint name="stereo_right" type="fixed">
    <parent link="stereo_link"/>
    <child link="stereo_right_optical_frame"/>
    <origin xyz="0 -0.06 0" rpy="-1.5707963267949 0 -1.5707963267949"/>
  </joint>
  <link name="stereo_right_optical_frame">
    <visual>
      <origin xyz="0 0 -0.02"/>
      <geometry><box size="0.03 0.03 0.036"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.012"/>
      <geometry><cylinder radius="0.014" length="0.028"/></geometry>
      <material name="black"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.0265"/>
      <geometry><cylinder radius="0.011" length="0.001"/></geometry>
      <material name="glass"/>
    </visual>
  </link>
</robot>
