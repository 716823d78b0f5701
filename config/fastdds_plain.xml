<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS's defaults, for where /dev/shm is too small for the other profiles. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="eddie" is_default_profile="true">
    <rtps/>
  </participant>
  <!-- A reply waits this long, not 0.1 s, for discovery to find a new caller; then it is lost. -->
  <data_writer profile_name="service">
    <qos><reliability><max_blocking_time><sec>3</sec></max_blocking_time></reliability></qos>
  </data_writer>
</profiles>
