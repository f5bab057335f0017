// What the log and the pages hold, as text for a person. Bytes are distrusted: what is malformed
// ends the text with a line that says so.
#pragma once

#include <string>
#include <string_view>

#include "base/ids.h"
#include "storage/file_description.h"

namespace throngdb::inline table_layer {

// A line for the record that starts at `start`, and one for each of its operations.
std::string DescribeLogRecord(Lsn start, std::string_view operations);

std::string DescribeFile(const FileDescription& file);

// `page` is a whole page, other than page 0, as it is in the file.
std::string DescribePage(const FileDescription& file, PageNo number, std::string_view page);

}  // namespace throngdb::inline table_layer
