<?xml version="1.0" encoding="UTF-8"?>
<!-- For the demo, replay and the tests: no built-in transport, so no multicast. ROS adds its own
     transport to 127.0.0.1, for ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST.
     Fast DDS's default segment is smaller than one image, and most frames would be lost. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>images</transport_id>
      <type>SHM</type>
      <segment_size>67108864</segment_size>
      <port_queue_capacity>4096</port_queue_capacity>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="eddie" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>images</transport_id>
      </userTransports>
    </rtps>
  </participant>
  <!-- A reply waits this long, not 0.1 s, for discovery to find a new caller; then it is lost. -->
  <data_writer profile_name="service">
    <qos><reliability><max_blocking_time><sec>3</sec></max_blocking_time></reliability></qos>
  </data_writer>
</profiles>
