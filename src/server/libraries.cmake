target_link_libraries(throngdb_server PRIVATE absl::strings)
