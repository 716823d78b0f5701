<?xml version="1.0" encoding="UTF-8"?>
<!-- As fastdds_private.xml, with the smaller segment of a node that sends no full-size images. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>images</transport_id>
      <type>SHM</type>
      <segment_size>8388608</segment_size>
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
