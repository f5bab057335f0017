find_library(BOOST_CONTEXT_LIBRARY NAMES libboost_context.a boost_context REQUIRED)
target_link_libraries(throngdb_runtime PRIVATE ${BOOST_CONTEXT_LIBRARY})
