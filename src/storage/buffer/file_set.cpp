#include "storage/buffer/file_set.h"

#include <filesystem>
#include <mutex>
#include <set>

#include "base/atomic_max.h"
#include "storage/btree/btree.h"
#include "storage/format.h"
#include "storage/log/log_operation.h"

namespace throngdb::inline storage_layer {

std::string TablespaceInCopy(const std::string& directory) {
  return directory.starts_with('/')
             ? "tablespaces" + std::filesystem::path(directory).lexically_normal().string()
             : directory;
}

// Data folders that share a tablespace's directory must not share names.
std::string PageFilePath(const std::string& data_directory, uint64_t folder_id,
                         const FileDescription& file) {
  if (file.tablespace.empty()) return fmt::format("{}/pages/{}", data_directory, Raw(file.id));
  return fmt::format("{}/{:x}-{}",
                     (std::filesystem::path(data_directory) / file.tablespace).string(), folder_id,
                     Raw(file.id));
}

std::string RetentionLockOf(const std::string& data_directory) { return data_directory + "/pages"; }

FileSet::FileSet(Disk& disk, WriteAheadLog& log, const std::string& data_directory,
                 uint64_t folder_id)
    : disk_(disk),
      log_(log),
      data_directory_(data_directory),
      directory_(data_directory + "/pages"),
      temporary_directory_(data_directory + "/temporary"),
      folder_id_(folder_id) {}

std::shared_ptr<PageFile> FileSet::Acquire(FileId id) const {
  const SharedGuard guard(latch_, LockClass::kFileDirectory);
  const auto found = files_.find(id);
  return found == files_.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<PageFile>> FileSet::All() const {
  const SharedGuard guard(latch_, LockClass::kFileDirectory);
  std::vector<std::shared_ptr<PageFile>> all;
  all.reserve(files_.size());
  for (const auto& [id, file] : files_) all.push_back(file);
  return all;
}

FileId FileSet::NewId() {
  uint32_t id = next_id_;
  do {
    if (id == UINT32_MAX) throw Error(sqlstate::kProgramLimitExceeded, "file ids are used up");
  } while (!next_id_.compare_exchange_weak(id, id + 1));
  return FileId{id};
}

void FileSet::RaiseNextId(uint32_t id) { RaiseTo(next_id_, id); }

std::string FileSet::PathOf(const FileDescription& description) const {
  return PageFilePath(data_directory_, folder_id_, description);
}

std::shared_ptr<PageFile> FileSet::MakeEmpty(FileDescription description) {
  description.page_count = description.kind == FileKind::kIndex ? BTree::kEmptyPageCount : 1;
  const bool temporary = description.persistence == Persistence::kTemporary;
  const std::string path = PathOf(description);
  if (!description.tablespace.empty() && !description.tablespace.starts_with('/')) {
    disk_.MakeDirectory(std::filesystem::path(path).parent_path());
  }
  auto handle =
      temporary ? disk_.OpenTemporary(temporary_directory_) : disk_.Open(path, OpenMode::kReplace);
  try {
    handle->Allocate(0, description.page_count * kPageBytes);
    const std::string header = MakeFileHeader(FileRole::kPages, folder_id_);
    handle->Write(0, header.data(), header.size());
  } catch (const Error&) {
    if (!temporary) disk_.Remove(path);
    throw;
  }
  return std::make_shared<PageFile>(std::move(description), std::move(handle));
}

void FileSet::Enter(std::shared_ptr<PageFile> file) {
  if (make_attachment_) file->attachment = make_attachment_(*file);
  const FileId id = file->id();
  by_id_.At(Raw(id)) = file.get();
  files_[id] = std::move(file);
}

void FileSet::Leave(FileId id) {
  auto node = files_.extract(id);
  if (node.empty()) return;
  by_id_.At(Raw(id)) = nullptr;
  node.mapped()->dropped = true;
  dropped_.push_back(std::move(node.mapped()));
}

void FileSet::Create(FileDescription description) {
  const std::lock_guard naming(naming_);
  std::shared_ptr<PageFile> file;
  // The name's last owner is needed until its drop is durable, and may be written even later.
  if (const std::string path = PathOf(description); disk_.Exists(path)) {
    log_.WaitDurable(log_.end());
    RunBlocking([&] { disk_.Remove(path); });
  }
  RunBlocking([&] { file = MakeEmpty(std::move(description)); });
  const std::string operation = logged::Encode(logged::CreateFile{file->Describe()});
  try {
    log_.Secure(LogPriority::kNewWork);
  } catch (const Error&) {
    if (file->persistence() != Persistence::kTemporary) {
      RunBlocking([&] { disk_.Remove(file->handle().path()); });
    }
    throw;
  }
  const ExclusiveGuard guard(latch_, LockClass::kFileDirectory);
  Enter(std::move(file));
  log_.Append(operation);
}

void FileSet::Drop(FileId id) {
  const std::string operation = logged::Encode(logged::DropFile{id});
  log_.Secure(LogPriority::kFinishing);
  const ExclusiveGuard guard(latch_, LockClass::kFileDirectory);
  if (!files_.contains(id)) return;
  log_.Append(operation);  // First, for whoever sees the mark and then flushes the log.
  Leave(id);
}

std::vector<std::shared_ptr<PageFile>> FileSet::TakeUnused() {
  std::vector<std::shared_ptr<PageFile>> unused;
  const ExclusiveGuard guard(latch_, LockClass::kFileDirectory);
  for (auto& file : dropped_) {
    if (file.use_count() == 1) unused.push_back(std::move(file));
  }
  std::erase(dropped_, nullptr);
  return unused;
}

bool FileSet::has_dropped() const {
  const SharedGuard guard(latch_, LockClass::kFileDirectory);
  return !dropped_.empty();
}

void FileSet::Unlink(std::shared_ptr<PageFile> file) {
  const std::lock_guard naming(naming_);
  // A reserved id may have been taken again, and with it the name.
  const bool owns_name =
      file->persistence() != Persistence::kTemporary && Find(file->id()) == nullptr;
  const std::string path = file->handle().path();
  RunBlocking([&] {
    file.reset();  // First, or the disk would have to keep it open.
    if (owns_name) disk_.Remove(path);
  });
}

void FileSet::PrepareDirectories() {
  disk_.MakeDirectory(directory_);
  disk_.MakeDirectory(temporary_directory_);
  for (const std::string& name : disk_.List(temporary_directory_)) {
    disk_.Remove(temporary_directory_ + "/" + name);
  }
}

void FileSet::Open(const FileDescription& description) {
  const std::string path = PathOf(description);
  if (!disk_.Exists(path)) throw DamagedFile(path, "it is missing");
  auto handle = disk_.Open(path, OpenMode::kExisting);
  std::string header(kFileHeaderBytes, '\0');
  handle->Read(0, header.data(), header.size());
  if (ReadFileHeader(header, FileRole::kPages, path) != folder_id_) {
    throw DamagedFile(path, "it belongs to another data folder");
  }
  if (handle->Size() < uint64_t{description.page_count} * kPageBytes) {
    throw DamagedFile(path, "it has been cut short");
  }
  Enter(std::make_shared<PageFile>(description, std::move(handle)));
}

void FileSet::Recreate(FileDescription description) { Enter(MakeEmpty(std::move(description))); }

void FileSet::Forget(FileId id) {
  Leave(id);
  for (auto& file : TakeUnused()) Unlink(std::move(file));
}

void FileSet::RemoveUnlisted() {
  std::set<std::string> listed;
  for (const auto& [id, file] : files_) listed.insert(file->handle().path());
  for (const std::string& name : disk_.List(directory_)) {
    const std::string path = directory_ + "/" + name;
    const bool ours = name.find_first_not_of("0123456789") == std::string::npos;
    if (ours && !listed.contains(path)) disk_.Remove(path);
  }
}

void FileSet::Attach(AttachmentMaker maker) {
  make_attachment_ = std::move(maker);
  for (const auto& [id, file] : files_) file->attachment = make_attachment_(*file);
}

void FileSet::SyncDirectories(const std::vector<FileDescription>& files) {
  std::set<std::string> directories;
  for (const FileDescription& file : files)
    directories.insert(std::filesystem::path(PathOf(file)).parent_path());
  for (const std::string& directory : directories) disk_.SyncDirectory(directory);
}

}  // namespace throngdb::inline storage_layer
