# The Python bindings in the ROS wheels name include folders that exist only where the wheels
# were built, and CMake refuses those. Clear them once every package has been found.
function(eddie_clear_stale_includes)
  get_directory_property(imported IMPORTED_TARGETS)
  foreach(target IN LISTS imported)
    if(target MATCHES "__rosidl_generator_py$")
      set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL eddie_clear_stale_includes)
