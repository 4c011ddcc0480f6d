# One target for each folder.

# winnow_library(NAME [SOURCES file...] [KERNELS file...] [USES target...] [WITH folder...])
#
# Makes the current folder, and those WITH it, the library winnow_NAME. Its include path holds links to these alone,
# so an #include of a folder that USES does not reach fails to compile.
function(winnow_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;USES;WITH")
  set(scope INTERFACE)
  if(arg_SOURCES OR arg_KERNELS)
    set(scope PUBLIC)
    add_library(winnow_${name} STATIC ${arg_SOURCES} ${arg_KERNELS})
    winnow_compile_as_kernels(${arg_KERNELS})
  else()
    add_library(winnow_${name} INTERFACE)
  endif()

  file(RELATIVE_PATH own_folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  foreach(folder IN LISTS own_folder arg_WITH)
    get_filename_component(parent ${root}/${folder} DIRECTORY)
    file(MAKE_DIRECTORY ${parent})
    # Another tool may be reading through it.
    if(NOT IS_SYMLINK ${root}/${folder})
      file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
    endif()
  endforeach()
  target_include_directories(winnow_${name} ${scope} ${root})
  target_link_libraries(winnow_${name} ${scope} ${arg_USES})
endfunction()

# winnow_stage(NAME algorithm...)
#
# A folder of algorithms. The algorithm find_things is the struct FindThings, in find_things.h and find_things.cpp.
function(winnow_stage name)
  list(TRANSFORM ARGN APPEND .cpp OUTPUT_VARIABLE kernels)
  winnow_library(${name} KERNELS ${kernels} USES winnow_kernel winnow_particles winnow_primitives winnow_tracking)

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0.h" OUTPUT_VARIABLE headers)
  set_property(GLOBAL APPEND PROPERTY WINNOW_ALGORITHM_HEADERS ${headers})
  set_property(GLOBAL APPEND PROPERTY WINNOW_STAGES winnow_${name})
endfunction()

# winnow_embed(FUNCTION HEADER PATTERN)
#
# Writes FUNCTION.cpp in the current build folder. The function, which HEADER declares, gives the texts of some files.
function(winnow_embed function header pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME)
    file(READ ${file} text)
    string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded_files.cpp.in ${function}.cpp @ONLY)
endfunction()
