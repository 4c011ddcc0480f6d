find_package(Catch2 REQUIRED)

add_subdirectory(support)

# Each folder of C++ tests is one program.
file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM test_lists REPLACE /CMakeLists.txt "" OUTPUT_VARIABLE folders)
list(FILTER folders EXCLUDE REGEX /support$)
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
