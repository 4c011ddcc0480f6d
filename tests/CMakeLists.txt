find_package(Catch2 REQUIRED)

add_subdirectory(support)

# Each folder of C++ tests is one program.
file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM test_lists REPLACE /CMakeLists.txt "" OUTPUT_VARIABLE folders)
list(FILTER folders EXCLUDE REGEX /support$)
if(WINNOW_SANITIZE_THREADS)
  list(FILTER folders INCLUDE REGEX /stream$)  # the others have one thread
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
