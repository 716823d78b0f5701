<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS's defaults, for where /dev/shm is too small for the other profiles. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="eddie" is_default_profile="true">
    <rtps/>
  </participant>
</profiles>
