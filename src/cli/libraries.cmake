find_package(CLI11 REQUIRED)
find_package(PostgreSQL REQUIRED)
target_link_libraries(throngdb_cli PUBLIC CLI11::CLI11 PRIVATE PostgreSQL::PostgreSQL absl::strings)

# The sanitizers bring their own allocator.
if(NOT THRONGDB_SANITIZE)
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  target_link_libraries(throngdb_cli PUBLIC ${MIMALLOC_LIBRARY})
  target_compile_definitions(throngdb_cli PRIVATE THRONGDB_MIMALLOC)
endif()
