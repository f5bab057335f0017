find_package(absl REQUIRED)
target_link_libraries(throngdb_table PRIVATE absl::strings absl::time)
