find_package(absl REQUIRED)
target_link_libraries(throngdb_catalog PRIVATE absl::hash absl::strings)
