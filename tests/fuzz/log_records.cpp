// The input is a log record whose checksum is right.
#include "base/bytes.h"
#include "base/crc32c.h"
#include "fuzz/rig.h"
#include "storage/log/log_files.h"
#include "storage/log/log_record.h"
#include "storage/recovery/control_file.h"

namespace throngdb {
namespace {

void Fuzz(std::string_view input) {
  WithDamagedFolder([&](Disk& disk) {
    const Control control = PeekControl(disk, "/data");
    LogFiles log(disk, "/data/log", control.log_segment_bytes, control.folder_id);
    log.Open(control.redo);
    const LogRecordHeader header{
        static_cast<uint32_t>(sizeof header + input.size()),
        LogRecordChecksum(Crc32c(input), control.redo, control.epoch_seed)};
    log.Append(control.redo, std::string(BytesOf(header)).append(input));
  });
}

}  // namespace

}  // namespace throngdb

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= 2) throngdb::Fuzz(throngdb::InputOf(data, size));
  return 0;
}
