find_package(OpenSSL REQUIRED)
target_link_libraries(throngdb_extensions PRIVATE OpenSSL::Crypto)
