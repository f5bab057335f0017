# Keeps a build from scratch short: unity units, precompiled headers, and no optimization where it
# costs more than it saves. The presets choose; without them each file is compiled by itself.

option(THRONGDB_PRECOMPILE "Precompile the standard headers" ON)
option(THRONGDB_UNITY "Compile each layer's files together" OFF)
# The linker keeps one copy of each template, perhaps the unoptimized one. So the release build
# leaves no part of the server unoptimized, however cold.
set(THRONGDB_UNOPTIMIZED "^$" CACHE STRING "Pattern for the targets that are compiled with -O0")
# A short statement is hundreds of small calls. Inlining more of them costs compile time, so only the
# layers that every statement passes through get it.
set(THRONGDB_INLINED "^$" CACHE STRING "Pattern for the targets that Clang inlines more in")

set(THRONGDB_FILES_IN_LARGE_LAYER 45)
set(THRONGDB_FILES_FOR_OWN_UNIT 8)

# Adds `sources`, which lie under `folder`. In a unity build they form one unit, but in a large
# layer each subfolder with many files forms its own. CMake's own unity files hold absolute paths,
# which would keep clones from sharing a ccache.
function(throngdb_add_sources target folder sources)
  if(NOT THRONGDB_UNITY)
    target_sources(${target} PRIVATE ${sources})
    return()
  endif()
  cmake_path(GET folder PARENT_PATH include_root)
  set(units "")
  list(LENGTH sources layer_files)
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${include_root} OUTPUT_VARIABLE name)
    set(unit ${target})
    if(layer_files GREATER_EQUAL THRONGDB_FILES_IN_LARGE_LAYER AND name MATCHES "^([^/]+/([^/]+))/")
      set(subfolder ${CMAKE_MATCH_2})
      file(GLOB_RECURSE siblings ${include_root}/${CMAKE_MATCH_1}/*.cpp)
      list(LENGTH siblings count)
      if(count GREATER_EQUAL THRONGDB_FILES_FOR_OWN_UNIT)
        set(unit ${target}_${subfolder})
      endif()
    endif()
    list(APPEND units ${unit})
    string(APPEND text_of_${unit} "#include \"${name}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    file(CONFIGURE OUTPUT units/${unit}.cpp CONTENT "${text_of_${unit}}")
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/units/${unit}.cpp)
  endforeach()
endfunction()

# Sets the target's optimization, and precompiles precompiled.h and any further headers given.
# Targets that agree in both use what the first of them precompiled.
function(throngdb_compile target)
  string(MAKE_C_IDENTIFIER "precompiled ${ARGN}" kind)
  if(target MATCHES "${THRONGDB_UNOPTIMIZED}")
    target_compile_options(${target} PRIVATE -O0)
    string(APPEND kind _unoptimized)
  elseif(target MATCHES "${THRONGDB_INLINED}")
    target_compile_options(${target} PRIVATE "SHELL:-mllvm -inline-threshold=600")
  endif()
  if(NOT THRONGDB_PRECOMPILE)
    return()
  endif()
  get_property(owner GLOBAL PROPERTY ${kind})
  if(owner)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  else()
    set_property(GLOBAL PROPERTY ${kind} ${target})
    target_precompile_headers(${target} PRIVATE <precompiled.h> ${ARGN})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake)
    throngdb_stand_in_checksum(${target})
  endif()
endfunction()
