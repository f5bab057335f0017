# The tests end by checking the data folder that they leave.
target_link_libraries(throngdb_session_simulation PUBLIC throngdb_check)
