set(shared_folders backend primitives event_model kernel tracking particles arrays/jagged arrays/codec)

# Every other folder is a stage.
file(GLOB stage_lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM stage_lists REPLACE /CMakeLists.txt "" OUTPUT_VARIABLE stages)
list(REMOVE_ITEM stages ${shared_folders})
foreach(folder IN LISTS shared_folders stages)
  add_subdirectory(${folder})
endforeach()
