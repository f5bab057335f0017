find_library(GMP_LIBRARY gmp REQUIRED)
target_link_libraries(throngdb_parser PRIVATE ${GMP_LIBRARY})
