# winnow_add_build_info(TARGET) gives the target the definition of what integration/job/report/build_info.h declares.

function(winnow_describe_compiler language options variable)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}}")
  get_directory_property(definitions COMPILE_DEFINITIONS)
  list(TRANSFORM definitions PREPEND -D)
  if(language STREQUAL CXX)
    get_directory_property(shared_options COMPILE_OPTIONS)
  else()
    list(JOIN CMAKE_${language}_ARCHITECTURES + architectures)
    set(shared_options architectures=${architectures})
  endif()
  # Warnings do not change the code. Within $<1:...> a flag may hold commas.
  set(flags "$<JOIN:$<FILTER:$<1:${flags};${definitions};${shared_options};${options}>,EXCLUDE,^--?W>, >")
  set(${variable} "\"${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}\", R\"flags(${flags})flags\""
    PARENT_SCOPE)
endfunction()

function(winnow_add_build_info target)
  set(release ${PROJECT_VERSION})
  if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
    execute_process(COMMAND git rev-parse --path-format=absolute --git-path logs/HEAD --short HEAD
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE answer ERROR_QUIET)
    if(answer MATCHES "^([^\n]+)\n([0-9a-f]+)\n$")
      string(APPEND release +${CMAKE_MATCH_2})
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_MATCH_1})
    endif()
  endif()
  winnow_describe_compiler(CXX "" host)
  winnow_describe_compiler(${WINNOW_KERNEL_LANGUAGE} "${WINNOW_KERNEL_OPTIONS}" kernel)

  set(source ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
  file(GENERATE OUTPUT ${source} CONTENT
    "#include \"integration/job/report/build_info.h\"\n\nconst winnow::BuildInfo winnow::build_info{\"${release}\", ${host}, ${kernel}};\n"
    CONDITION $<COMPILE_LANGUAGE:CXX> TARGET ${target})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
