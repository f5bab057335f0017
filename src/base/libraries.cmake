find_package(spdlog REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
target_link_libraries(throngdb_base PRIVATE ${ISAL_LIBRARY} spdlog::spdlog)
