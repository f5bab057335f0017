#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/io/disk.h"
#include "storage/backup/archived_epoch.h"
#include "storage/recovery/control_file.h"

namespace throngdb::inline storage_layer {

// A time in microseconds from 1970, as SQL writes it in UTC.
std::string UtcTimeText(int64_t unix_micros);

// The runs in an archive that follow a backup. They form a tree, since a restored copy may archive
// beside its original. A branch is the runs of one data folder, and is named by the first's epoch.
class ArchiveHistory {
 public:
  struct Step {
    ArchivedEpoch run;
    std::string fault;  // What is missing before it, or of it, whatever the positions say.
  };

  // The backup's log ends at `position`.
  ArchiveHistory(Disk& disk, const std::string& archive, const Control& backup, Lsn position);

  // The runs from the backup's own to the end of a branch. Unless one is named, it throws if more
  // than one had begun by `until`: nothing in the archive tells a drill from a real successor.
  std::vector<Step> Choose(std::optional<uint64_t> branch, int64_t until) const;

 private:
  struct Node : Step {
    uint64_t previous = 0;
    std::vector<uint64_t> next;
  };
  struct Branch {
    uint64_t name;
    uint64_t last;
  };

  void Link(uint64_t previous, Step step);
  // The latest readable run in the tree that began before `time`.
  const Node& LatestBefore(uint64_t time) const;
  // The runs of the same data folder that come directly after it.
  std::vector<uint64_t> SuccessorsOf(const Node& node) const;
  std::vector<Branch> Branches() const;
  std::string Describe(const std::vector<Branch>& branches) const;

  const uint64_t root_;
  std::map<uint64_t, Node> nodes_;  // By epoch.
};

}  // namespace throngdb::inline storage_layer
