// `throngdb backup` and `throngdb restore`.
#include "storage/backup/backup.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "runtime/io/disk.h"
#include "session/settings/settings.h"
#include "storage/backup/archive_history.h"
#include "storage/buffer/file_set.h"
#include "table/log_note.h"
#include "types/core/context.h"

namespace throngdb::inline cli_layer {
namespace {

namespace fs = std::filesystem;

// Folders that were empty or missing. Unless they are kept, they are left empty.
class NewFolders {
 public:
  explicit NewFolders(Disk& disk) : disk_(disk) {}
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders() {
    std::error_code ignored;
    for (const auto& [folder, lock] : claimed_) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.path().filename() != "lost+found") fs::remove_all(entry, ignored);
      }
    }
  }

  void Claim(const std::string& folder) {
    disk_.MakeDirectory(folder);
    const auto is_content = [](const std::string& name) { return name != "lost+found"; };
    const auto require_empty = [&] {
      if (std::ranges::any_of(disk_.List(folder), is_content))
        throw Error(sqlstate::kDuplicateFile, "\"{}\" is not empty", folder);
    };
    require_empty();
    std::unique_ptr<DirectoryLock> lock = disk_.LockDirectory(folder);
    require_empty();
    fs::permissions(folder, fs::perms::owner_all);
    claimed_.emplace_back(folder, std::move(lock));
  }
  void Keep() { claimed_.clear(); }

 private:
  Disk& disk_;
  std::vector<std::pair<std::string, std::unique_ptr<DirectoryLock>>> claimed_;
};

// Infinity stands for the end of the archive.
std::optional<int64_t> UnixMicrosOf(const std::string& text) {
  if (text.empty()) return std::nullopt;
  Arena arena;
  const TypeResolver types;
  const int64_t now = UnixMicrosNow() - kUnixMicrosAtEpoch;
  Context context{.arena = &arena, .types = &types, .transaction_time = now};
  const int64_t time = BuiltinType(oid::kTimestampTz).Parse(text, context).AsInt();
  return time > INT64_MAX - kUnixMicrosAtEpoch ? std::nullopt
                                               : std::optional(time + kUnixMicrosAtEpoch);
}

// Links the place where a copy keeps the tablespace to the folder that is wanted for it.
void PlaceTablespace(Disk& disk, NewFolders& folders, const std::string& data,
                     const std::string& mapping) {
  const size_t equals = mapping.find('=');
  if (equals == std::string::npos || !mapping.starts_with('/'))
    throw Error(sqlstate::kSyntaxError, "--tablespace takes /old/folder=NEW, not \"{}\"", mapping);
  const fs::path wanted = fs::absolute(mapping.substr(equals + 1));
  folders.Claim(wanted);
  const fs::path link =
      (fs::path(data) / TablespaceInCopy(mapping.substr(0, equals)) / "").parent_path();
  disk.MakeDirectory(link.parent_path());
  fs::create_directory_symlink(wanted, link);
  disk.SyncDirectory(link.parent_path());
}

}  // namespace

int Backup(const std::string& data, const std::string& target) {
  const std::unique_ptr<Disk> disk = MakePosixDiskFor(data);
  PeekControl(*disk, data);
  NewFolders folders(*disk);
  folders.Claim(target);
  {
    ProgressBar bar;
    FolderCopy copy(*disk, data, target, "", std::bind_front(&ProgressBar::Show, &bar));
    copy.CopyFiles();
    copy.VerifyAndFinish();
  }
  folders.Keep();
  fmt::print("{}: backup complete and verified at {}\n", target, UtcTimeText(UnixMicrosNow()));
  return 0;
}

int Restore(const RestoreRequest& request, const Settings& settings) {
  const std::string data(settings.Get("data_directory"));
  const std::unique_ptr<Disk> disk = MakePosixDiskFor(fs::exists(data) ? data : request.backup);
  const std::optional<int64_t> until = UnixMicrosOf(request.time);
  if (PeekControl(*disk, request.backup).copy_end == Lsn::kNone) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "\"{}\" is not a backup, or a server has since run on it", request.backup);
  }
  const std::string log(settings.Get("wal_directory"));
  NewFolders folders(*disk);
  folders.Claim(data);
  if (!log.empty()) folders.Claim(log);
  for (const std::string& mapping : request.tablespaces)
    PlaceTablespace(*disk, folders, data, mapping);
  int64_t last_commit = 0;
  {
    ProgressBar bar;
    FolderCopy copy(*disk, request.backup, data, log, std::bind_front(&ProgressBar::Show, &bar));
    copy.CopyFiles();
    if (!request.archive.empty())
      last_commit = copy.FollowArchive(request.archive, until, request.branch, CommitTimeOf);
    copy.VerifyAndFinish();
  }
  folders.Keep();
  fmt::print("{}: restored{}; its first start replays the log\n", data,
             last_commit != 0 ? " to the commit at " + UtcTimeText(last_commit) : "");
  return 0;
}

}  // namespace throngdb::inline cli_layer
