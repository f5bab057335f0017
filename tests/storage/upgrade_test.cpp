#include "base/crc32c.h"
#include "storage/rig.h"

namespace throngdb {
namespace {

std::string HeaderOfVersionOne(std::string_view bytes) {
  std::string header(bytes.substr(0, kFileHeaderBytes - sizeof(uint32_t)));
  Put(&header[8], uint32_t{1});
  return header.append(BytesOf(Crc32c(header)));
}

// Format 1 has no backlog. An empty one is 12 bytes, and the only one that starts with kMax.
void Downgrade(Disk& disk) {
  for (const std::string directory : {"data/log", "data/pages"}) {
    for (const std::string& name : disk.List(directory)) {
      const auto file = disk.Open(directory + "/" + name, OpenMode::kExisting);
      file->Write(0, HeaderOfVersionOne(ReadWholeFile(disk, file->path())).data(),
                  kFileHeaderBytes);
      file->Sync();
    }
  }
  for (const std::string path : {"data/control.1", "data/control.2"}) {
    const std::string bytes = ReadWholeFile(disk, path);
    std::string body(ByteReader(std::string_view(bytes).substr(kFileHeaderBytes + 4)).Sized());
    body.erase(body.find(BytesOf(Lsn::kMax)), 12);
    std::string old = HeaderOfVersionOne(bytes).append(BytesOf(Crc32c(body)));
    AppendSized(old, body);
    WriteWholeFile(disk, path, old);
  }
}

bool RefusesFormatOneReaders(Disk& disk) {
  for (const std::string path : {"data/control.1", "data/control.2"}) {
    const std::string bytes = ReadWholeFile(disk, path);
    if (IsIntactFileHeader(bytes) && FormatVersionOf(bytes) > 1) return true;
  }
  return false;
}

TEST(Upgrade, SurvivesAPowerLossAtEveryStep) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    StorageRig rig(seed);
    rig.Run([&] {
      PageFile& file = rig.CreateFile(FileKind::kHeap);
      const FileId id = file.id();
      const PageNo page = rig.AddPage(file);
      rig.Fill(file, page, 1);
      rig.Checkpoint();
      rig.Fill(file, page, 2);
      rig.Flush();
      if (seed % 2 == 0) rig.Close();
      rig.storage.reset();
      Downgrade(*rig.disk);
      ASSERT_FALSE(RefusesFormatOneReaders(*rig.disk));

      std::vector<std::unique_ptr<SimulatedDisk>> images;
      rig.disk->SetFaultHook([&](DiskOperation operation, const std::string& /*path*/) {
        if (operation != DiskOperation::kRead) images.push_back(rig.disk->Crash());
        return false;
      });
      rig.Open();
      rig.Fill(rig.File(id), page, 3);
      rig.Flush();
      rig.storage.reset();
      images.push_back(rig.disk->Crash());

      uint64_t value = 0;
      for (auto& image : images) {
        const bool refuses = RefusesFormatOneReaders(*image);
        rig.Reopen(std::move(image));
        value = rig.ValueOf(rig.File(id), page);
        ASSERT_TRUE(value == 2 || (value == 3 && refuses)) << value;
      }
      EXPECT_EQ(value, 3U);
    });
  }
}

}  // namespace
}  // namespace throngdb
