# Compiles through ccache, so that a clone in another folder reuses this one's objects.
#
# A precompiled header holds absolute paths, so it is neither cached (no `pch_defines` sloppiness)
# nor hashed (`pch_external_checksum`). The headers inside it are in every dependency file, and
# depend mode hashes those.

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
      CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=time_macros,include_file_mtime,include_file_ctime
      ${CCACHE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # CMake would also name the header itself, by a path that ccache does not make relative.
    set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
  endif()
endif()

function(throngdb_stand_in_checksum target)
  file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum CONTENT ${target})
endfunction()
