#include "storage/backup/archive_history.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <charconv>
#include <ctime>
#include <utility>

#include "base/error.h"

namespace throngdb::inline storage_layer {
namespace {

std::optional<uint64_t> EpochNamed(std::string_view name) {
  uint64_t epoch = 0;
  const char* end = name.data() + name.size();
  const auto [rest, error] = std::from_chars(name.data(), end, epoch);
  return error == std::errc() && rest == end ? std::optional(epoch) : std::nullopt;
}

// Its parent; or if that is not there, the last run of the same data folder. Null if neither is.
const ArchivedEpoch* PredecessorOf(const ArchivedEpoch& run,
                                   const std::map<uint64_t, ArchivedEpoch>& runs) {
  for (auto earlier = runs.find(run.epoch); earlier != runs.begin();) {
    const ArchivedEpoch& other = (--earlier)->second;
    if (runs.contains(run.parent) ? other.epoch == run.parent : other.folder_id == run.folder_id)
      return &other;
  }
  return nullptr;
}

}  // namespace

std::string UtcTimeText(int64_t unix_micros) {
  constexpr int64_t kMicrosInSecond = 1'000'000;
  return fmt::format("{:%F %T}.{:06}+00", fmt::gmtime(std::time_t{unix_micros / kMicrosInSecond}),
                     unix_micros % kMicrosInSecond);
}

ArchiveHistory::ArchiveHistory(Disk& disk, const std::string& archive, const Control& backup,
                               Lsn position)
    : root_(backup.epoch) {
  std::map<uint64_t, ArchivedEpoch> readable;
  std::map<uint64_t, std::string> unreadable;
  for (const std::string& name : disk.List(archive)) {
    const std::optional<uint64_t> epoch = EpochNamed(name);
    if (!epoch || *epoch < root_) continue;
    try {
      if (const auto run = ArchivedEpoch::Read(disk, archive, *epoch)) {
        readable[*epoch] = *run;
      } else {
        unreadable[*epoch] = fmt::format("file \"{}/{}/status\" is missing", archive, name);
      }
    } catch (const Error& error) {
      if (!error.Is(sqlstate::kDataCorrupted)) throw;
      unreadable[*epoch] = error.what();
    }
  }

  // The backup's own run need not be there, if the next one starts where the backup ends.
  const ArchivedEpoch own{.folder_id = backup.epoch_seed - backup.epoch,
                          .epoch = root_,
                          .segment_bytes = backup.log_segment_bytes,
                          .start = position,
                          .end = position};
  if (readable.try_emplace(root_, own).second) {
    nodes_[root_].fault =
        unreadable.contains(root_) ? unreadable[root_] : fmt::format("it has no folder {}", root_);
  }
  nodes_[root_].run = readable[root_];
  for (const auto& [epoch, run] : readable) {
    if (run.parent < root_) continue;
    if (const ArchivedEpoch* previous = PredecessorOf(run, readable)) {
      unreadable.erase(run.parent);  // The positions show the gap.
      const bool left_earlier = run.start < position && run.folder_id != previous->folder_id;
      if (nodes_.contains(previous->epoch) && !left_earlier) Link(previous->epoch, {run});
    } else if (run.start >= position && run.folder_id >= backup.folder_id) {
      // A folder's id is the time when it was made, so this may be a restored copy.
      Link(LatestBefore(run.folder_id).run.epoch,
           {run, fmt::format("the run before {} was not archived", epoch)});
    }
  }
  // Nothing tells whose these are, so they are taken to be the latest run's successors.
  for (const auto& [epoch, fault] : unreadable) {
    const ArchivedEpoch& latest = LatestBefore(epoch).run;
    if (epoch != root_)
      Link(latest.epoch, {{.folder_id = latest.folder_id, .epoch = epoch}, fault});
  }
}

void ArchiveHistory::Link(uint64_t previous, Step step) {
  const uint64_t epoch = step.run.epoch;
  nodes_[previous].next.push_back(epoch);
  nodes_[epoch] = {std::move(step), previous};
}

const ArchiveHistory::Node& ArchiveHistory::LatestBefore(uint64_t time) const {
  for (auto node = nodes_.lower_bound(time); node != nodes_.begin();) {
    if ((--node)->second.run.start != Lsn::kNone) return node->second;
  }
  return nodes_.at(root_);
}

std::vector<uint64_t> ArchiveHistory::SuccessorsOf(const Node& node) const {
  std::vector<uint64_t> successors = node.next;
  std::erase_if(successors, [&](uint64_t epoch) {
    return nodes_.at(epoch).run.folder_id != node.run.folder_id;
  });
  if (successors.empty()) return successors;
  // In format 1, a start that failed could leave an empty run that the next knew nothing of.
  const uint64_t latest = std::ranges::max(successors);
  std::erase_if(successors, [&](uint64_t epoch) {
    const Node& successor = nodes_.at(epoch);
    return epoch != latest && successor.next.empty() && successor.run.start == successor.run.end;
  });
  return successors;
}

// A folder that was copied by hand shares its id with the original, so one folder may fork too.
std::vector<ArchiveHistory::Branch> ArchiveHistory::Branches() const {
  std::vector<Branch> branches;
  for (std::vector<Branch> open = {{root_, root_}}; !open.empty();) {
    const Branch branch = open.back();
    open.pop_back();
    const Node& node = nodes_.at(branch.last);
    const std::vector<uint64_t> successors = SuccessorsOf(node);
    if (successors.empty()) branches.push_back(branch);
    for (const uint64_t epoch : successors)
      open.push_back({successors.size() == 1 ? branch.name : epoch, epoch});
    for (const uint64_t epoch : node.next) {
      if (nodes_.at(epoch).run.folder_id != node.run.folder_id) open.push_back({epoch, epoch});
    }
  }
  std::ranges::sort(branches, {}, &Branch::name);
  return branches;
}

std::string ArchiveHistory::Describe(const std::vector<Branch>& branches) const {
  std::string text;
  for (const Branch& branch : branches) {
    const ArchivedEpoch& last = nodes_.at(branch.last).run;
    text += fmt::format("{}  --branch {}: ", text.empty() ? "" : "\n", branch.name);
    text += last.folder_id == nodes_.at(root_).run.folder_id
                ? "the data folder that was backed up"
                : "a copy made at " + UtcTimeText(static_cast<int64_t>(last.folder_id));
    text += ", last started at " + UtcTimeText(static_cast<int64_t>(last.epoch));
    if (last.complete_until == ArchivedEpoch::kStoppedCleanly) {
      text += " and stopped cleanly";
    } else if (last.complete_until != 0) {
      text += " and archived until " + UtcTimeText(last.complete_until);
    }
  }
  return text;
}

std::vector<ArchiveHistory::Step> ArchiveHistory::Choose(std::optional<uint64_t> branch,
                                                         int64_t until) const {
  const std::vector<Branch> all = Branches();
  std::vector<Branch> chosen = all;
  std::erase_if(chosen, [&](const Branch& each) {
    if (branch) return each.name != *branch;
    return each.name != all.front().name && std::cmp_greater(each.name, until);
  });
  if (chosen.empty()) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "the archive has no branch {} that follows this backup; it has:", *branch)
        .Detail(Describe(all));
  }
  if (chosen.size() > 1) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "the archive has {} branches that follow this backup:", chosen.size())
        .Detail(Describe(chosen))
        .Hint("Choose one with --branch.");
  }
  if (const std::string& fault = nodes_.at(root_).fault;
      chosen.front().last == root_ && !fault.empty()) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "the archive does not hold the log that follows this backup: {}", fault)
        .Hint("Without --archive, a restore can go as far as the end of the backup.");
  }
  std::vector<Step> steps;
  for (uint64_t epoch = chosen.front().last;; epoch = nodes_.at(epoch).previous) {
    steps.push_back(static_cast<const Step&>(nodes_.at(epoch)));
    if (epoch == root_) break;
  }
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace throngdb::inline storage_layer
