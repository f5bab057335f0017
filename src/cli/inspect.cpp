// `throngdb inspect`. It only reads, so a server may be running.
#include <algorithm>

#include "cli/commands.h"
#include "runtime/io/disk.h"
#include "storage/buffer/file_set.h"
#include "storage/format.h"
#include "storage/log/log_reader.h"
#include "storage/recovery/control_file.h"
#include "table/inspection/inspection.h"

namespace throngdb::inline cli_layer {

int InspectLog(const LogInspection& request) {
  const std::unique_ptr<Disk> disk = MakePosixDisk();
  Control control = PeekControl(*disk, request.data);
  if (!request.log_directory.empty()) control.log_directory = request.log_directory;
  const Lsn from = request.from ? Lsn{*request.from} : control.redo;
  LogFiles files(*disk, control.LogDirectory(request.data), control.log_segment_bytes,
                 control.folder_id);
  files.OpenToRead(from);
  if (files.limit() <= from) {
    throw Error(sqlstate::kUndefinedFile, "position {} is not in the log: there is no file \"{}\"",
                Raw(from), files.PathOf(from));
  }
  LogReader reader(files, from, control.epoch_seed);
  for (uint64_t printed = 0; printed < request.limit; ++printed) {
    const Lsn start = reader.position();
    const std::optional<std::string_view> operations = reader.NextIfWhole();
    if (!operations) {
      fmt::print("no record of the latest run starts at {}\n", Raw(start));
      break;
    }
    fmt::print("{}", DescribeLogRecord(start, *operations));
  }
  return 0;
}

int InspectPage(const PageInspection& request) {
  const std::unique_ptr<Disk> disk = MakePosixDisk();
  const Control control = PeekControl(*disk, request.data);
  const auto file = std::ranges::find(control.files, FileId{request.file}, &FileDescription::id);
  if (file == control.files.end()) {
    throw Error(sqlstate::kUndefinedFile, "the last checkpoint has no file {}", request.file)
        .Hint("Run CHECKPOINT if the file is new. pg_relation_filenode gives a table's number.");
  }
  const std::string path = PageFilePath(request.data, control.folder_id, *file);
  std::string page(kPageBytes, '\0');
  const uint64_t offset = uint64_t{request.page} * kPageBytes;
  if (request.page == 0 ||
      disk->Open(path, OpenMode::kReadOnly)->Read(offset, page.data(), kPageBytes) < kPageBytes) {
    throw Error(sqlstate::kInvalidParameterValue, "file \"{}\" has no page {}", path, request.page)
        .Detail(fmt::format("At the last checkpoint it had {} pages, numbered from 1.",
                            file->page_count - 1));
  }
  fmt::print("{}", DescribePage(*file, PageNo{request.page}, page));
  return 0;
}

}  // namespace throngdb::inline cli_layer
