find_package(absl REQUIRED)
target_link_libraries(throngdb_session PUBLIC absl::flat_hash_map PRIVATE absl::strings)
target_compile_definitions(throngdb_session PUBLIC THRONGDB_VERSION="${PROJECT_VERSION}")
