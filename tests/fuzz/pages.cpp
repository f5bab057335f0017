// Two bytes pick a page. The rest are offsets and bytes to put there, under a right checksum.
#include "fuzz/rig.h"
#include "storage/buffer/file_set.h"
#include "storage/format.h"
#include "storage/recovery/control_file.h"

namespace throngdb {
namespace {

void Fuzz(std::string_view input) {
  WithDamagedFolder([&](Disk& disk) {
    const Control control = PeekControl(disk, "/data");
    const FileDescription& file =
        control.files[static_cast<uint8_t>(input[0]) % control.files.size()];
    if (file.page_count < 2) return;
    const PageNo number{1 + static_cast<uint8_t>(input[1]) % (file.page_count - 1)};
    const auto handle =
        disk.Open(PageFilePath("/data", control.folder_id, file), OpenMode::kExisting);
    std::string page(kPageBytes, '\0');
    handle->Read(Raw(number) * kPageBytes, page.data(), page.size());
    for (size_t at = 2; at + 3 <= input.size(); at += 3) {
      page[kPageHeaderBytes + Load<uint16_t>(&input[at]) % (kPageBytes - kPageHeaderBytes)] =
          input[at + 2];
    }
    SealPage(page.data(), file.id, number, control.redo);
    handle->Write(Raw(number) * kPageBytes, page.data(), page.size());
  });
}

}  // namespace

}  // namespace throngdb

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= 2) throngdb::Fuzz(throngdb::InputOf(data, size));
  return 0;
}
