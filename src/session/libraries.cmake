find_package(absl REQUIRED)
target_link_libraries(throngdb_session PRIVATE absl::strings)
target_compile_definitions(throngdb_session PUBLIC THRONGDB_VERSION="${PROJECT_VERSION}")
