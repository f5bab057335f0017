find_package(OpenSSL REQUIRED)
target_link_libraries(throngdb_commands PRIVATE OpenSSL::Crypto)
