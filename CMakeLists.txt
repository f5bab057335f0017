cmake_minimum_required(VERSION 3.25)
project(throngdb VERSION 0.1.0 LANGUAGES C CXX)

option(THRONGDB_TESTS "Build the tests" ON)
set(THRONGDB_TESTED_LAYERS "." CACHE STRING "Pattern for the layers whose tests are built")
set(THRONGDB_SANITIZE "" CACHE STRING "Value of -fsanitize=, if any")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -fno-omit-frame-pointer)
if(THRONGDB_SANITIZE)
  add_compile_options(-fsanitize=${THRONGDB_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${THRONGDB_SANITIZE})
endif()

if(THRONGDB_SANITIZE MATCHES address)
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

include(cmake/ccache.cmake)
include(cmake/compilation.cmake)
include(cmake/layers.cmake)

# Lowest first: a layer links, and may include, only those before it.
throngdb_layers(base runtime storage transaction table types indexes catalog parser binder deparse
                planner compiler executor extensions auth commands system routines session check
                server cli)

if(THRONGDB_TESTS)
  include(cmake/sharing.cmake)
  include(cmake/fuzzing.cmake)
endif()
include(cmake/package.cmake)

add_executable(null_server bench/null_server.cpp)
target_link_libraries(null_server PRIVATE Threads::Threads)
