#include "storage/rig.h"

#include <algorithm>

#include "base/log.h"

namespace throngdb {
namespace {

std::string PatternOf(uint64_t value) {
  std::string pattern(BytesOf(value));
  while (pattern.size() < kPageBytes) pattern += pattern;
  pattern.resize(kPageBytes - kPageHeaderBytes);
  return pattern;
}

}  // namespace

StorageRig::StorageRig(uint64_t seed, int workers)
    : StorageRig(seed, MakeSimulatedRuntime(workers, seed)) {}

StorageRig::StorageRig(uint64_t seed, std::unique_ptr<Runtime> own_runtime)
    : random(seed),
      runtime(std::move(own_runtime)),
      disk(SimulatedDisk::Make(seed)),
      options{.data_directory = "data",
              .memory_bytes = 32 * kPageBytes,
              .log_buffer_bytes = 256 << 10,
              .log_segment_bytes = 256 << 10,
              .open_files = 4,
              .checkpoint_log_bytes = 4 << 20,
              .on_disk_failure = [this](std::string_view /*cause*/) { ++failures; }} {
  ConfigureLog(LogLevel::kFatal, LogFormat::kText);
}

void StorageRig::Run(FunctionRef<void()> body) {
  runtime->RunOn(0, [&] {
    const std::string error = ErrorOf([&] {
      Open();
      body();
    });
    storage.reset();
    EXPECT_EQ(error, "");
  });
}

void StorageRig::Open() {
  storage.reset();
  notes.clear();
  storage = std::make_unique<Storage>(*runtime, *disk, options);
  storage->Recover(*this);
}

void StorageRig::Reopen(std::unique_ptr<SimulatedDisk> image) {
  storage.reset();
  disk = std::move(image);
  Open();
}

void StorageRig::Close() {
  storage->Close();
  storage.reset();
}

PageFile& StorageRig::CreateFile(FileKind kind, Persistence persistence) {
  const FileId id = storage->files().NewId();
  storage->files().Create({.id = id, .kind = kind, .persistence = persistence});
  return File(id);
}

PageNo StorageRig::AddPage(PageFile& file) {
  const PageNo page = file.Claim(1);
  storage->pool().Load(file, page, PageContents::kFresh);
  return page;
}

void StorageRig::Fill(PageFile& file, PageNo page, uint64_t value) {
  for (;;) {
    PageEdit edit = storage->Edit(LogPriority::kNewWork);
    const LatchedPage latched = edit.Latch(file, page);
    if (!latched) continue;
    // By doubling, which keeps the record small and is wrong if it is replayed in part.
    edit.Put(latched, kPageHeaderBytes, value);
    constexpr size_t kBodyBytes = kPageBytes - kPageHeaderBytes;
    for (size_t done = sizeof value; done < kBodyBytes; done *= 2) {
      edit.Move(latched, kPageHeaderBytes + done, kPageHeaderBytes,
                std::min(done, kBodyBytes - done));
    }
    return;
  }
}

uint64_t StorageRig::ValueOf(PageFile& file, PageNo page) {
  std::string copy(kPageBytes, '\0');
  storage->pool().CopyPage(file, page, copy.data());
  const auto value = Load<uint64_t>(&copy[kPageHeaderBytes]);
  EXPECT_TRUE(copy.ends_with(PatternOf(value))) << "page " << Raw(page) << " is a mixture";
  return value;
}

Lsn StorageRig::Note(std::string_view note) {
  PageEdit edit = storage->Edit(LogPriority::kNewWork);
  edit.Note(note);
  return edit.Commit();
}

void StorageRig::FlipBit(const std::string& path, uint64_t offset) {
  const auto file = disk->Open(path, OpenMode::kExisting);
  char byte = 0;
  ASSERT_EQ(file->Read(offset, &byte, 1), 1U);
  byte ^= 0x10;
  file->Write(offset, &byte, 1);
  file->Sync();
}

std::string ErrorOf(FunctionRef<void()> action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace throngdb
