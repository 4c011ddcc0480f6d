add_subdirectory(backend)
add_subdirectory(primitives)
add_subdirectory(event_model)
add_subdirectory(kernel)
add_subdirectory(tracking)

# Every other folder is a stage.
file(GLOB stage_lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM stage_lists REPLACE /CMakeLists.txt "" OUTPUT_VARIABLE stages)
list(REMOVE_ITEM stages backend primitives event_model kernel tracking)
foreach(stage IN LISTS stages)
  add_subdirectory(${stage})
endforeach()
