#include "runtime/io/descriptor_pool.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "base/error.h"
#include "runtime/fibers/fiber.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {
namespace {

// With none of its own to close, the pool waits this long for somebody else to free a descriptor.
constexpr Duration kDescriptorPatience = std::chrono::seconds(10);
constexpr Duration kDescriptorRetryDelay = std::chrono::milliseconds(5);

}  // namespace

struct DescriptorPool::Member : std::enable_shared_from_this<Member> {
  // kUnknown: an earlier process may have left writes unsynced.
  enum class Contents : uint8_t { kUnknown, kWritten, kSynced };

  bool must_sync_to_close() const { return durable && contents == Contents::kWritten; }

  std::string path;
  bool read_only = false;
  bool durable = true;
  // Held to open or to sync. The kernel reports a failure to only one of two concurrent syncs.
  FiberMutex turn;
  // The pool's mutex guards these two.
  std::optional<std::list<std::shared_ptr<Member>>::iterator> place;
  bool has_left = false;

  std::mutex mutex;  // Guards the rest.
  std::unique_ptr<File> file;
  int users = 0;
  bool used_lately = false;
  Contents contents = Contents::kUnknown;
  std::optional<Error> failure;
};

DescriptorPool::Lease::~Lease() {
  if (member_ == nullptr) return;
  const std::lock_guard lock(member_->mutex);
  if (writes_) member_->contents = Member::Contents::kWritten;
  --member_->users;
}

File* DescriptorPool::Lease::operator->() const { return member_->file.get(); }

std::shared_ptr<DescriptorPool::Member> DescriptorPool::Join(const std::string& path, OpenMode mode,
                                                             bool durable) {
  auto member = std::make_shared<Member>();
  member->path = path;
  member->read_only = mode == OpenMode::kReadOnly;
  member->durable = durable;
  Open(*member, mode);
  const Lease opened(member.get(), /*writes=*/mode == OpenMode::kReplace);
  const std::lock_guard lock(mutex_);
  by_path_.emplace(path, member);
  return member;
}

void DescriptorPool::Leave(Member& member) {
  const std::lock_guard lock(mutex_);
  member.has_left = true;
  const auto [first, last] = by_path_.equal_range(member.path);
  by_path_.erase(
      std::find_if(first, last, [&](const auto& entry) { return entry.second.get() == &member; }));
  if (const auto place = std::exchange(member.place, std::nullopt)) {
    open_.erase(*place);
    --held_;
  }
}

// Leaves the member with one more user.
void DescriptorPool::Open(Member& member, OpenMode mode) {
  std::unique_ptr<File> file;
  ++held_;
  try {
    while (held_ > capacity_ && MakeRoom()) {
    }
    WithDescriptor([&] { file = disk_.Open(member.path, mode); });
  } catch (const Error&) {
    --held_;
    throw;
  }
  const std::lock_guard lock(mutex_);
  const std::lock_guard member_lock(member.mutex);
  member.file = std::move(file);
  ++member.users;
  if (member.has_left) {  // During KeepOpen, which has the last reference.
    --held_;
  } else {
    member.place = open_.insert(open_.end(), member.shared_from_this());
  }
}

DescriptorPool::Lease DescriptorPool::Use(Member& member, bool writes) {
  const auto use_if_open = [&] {
    const std::lock_guard lock(member.mutex);
    if (member.failure) throw Error(*member.failure);
    if (member.file == nullptr) return false;
    member.used_lately = true;
    ++member.users;
    return true;
  };
  if (!use_if_open()) {
    const std::lock_guard turn(member.turn);
    if (!use_if_open()) Open(member, member.read_only ? OpenMode::kReadOnly : OpenMode::kExisting);
  }
  return {&member, writes};
}

DescriptorPool::Lease DescriptorPool::TryUse(Member& member) {
  const std::lock_guard lock(member.mutex);
  if (member.file == nullptr || member.failure) return {nullptr, false};
  member.used_lately = true;
  ++member.users;
  return {&member, false};
}

void DescriptorPool::SyncLeased(Member& member, const Lease& lease) {
  const std::lock_guard turn(member.turn);
  {
    const std::lock_guard lock(member.mutex);
    if (member.failure ||
        std::exchange(member.contents, Member::Contents::kSynced) == Member::Contents::kSynced)
      return;
  }
  try {
    lease->Sync();
  } catch (const Error& error) {
    const std::lock_guard lock(member.mutex);
    member.failure = error;
  }
}

void DescriptorPool::Sync(Member& member) {
  const auto is_closed_and_synced = [&] {
    const std::lock_guard lock(member.mutex);
    return member.file == nullptr && member.contents == Member::Contents::kSynced;
  };
  if (!is_closed_and_synced()) SyncLeased(member, Read(member));
  const std::lock_guard lock(member.mutex);
  if (member.failure) throw Error(*member.failure);
}

void DescriptorPool::KeepOpen(const std::string& path) {
  std::vector<std::shared_ptr<Member>> members;
  {
    const std::lock_guard lock(mutex_);
    for (auto [entry, last] = by_path_.equal_range(path); entry != last; ++entry)
      members.push_back(entry->second);
  }
  for (const std::shared_ptr<Member>& member : members) {
    try {
      Lease endless = Read(*member);
      endless.member_ = nullptr;
    } catch (const Error& error) {
      const std::lock_guard lock(member->mutex);
      member->failure = error;
    }
  }
}

void DescriptorPool::WithDescriptor(FunctionRef<void()> open) {
  for (Duration waited{};;) {
    try {
      return open();
    } catch (const Error& error) {
      if (!error.Is(sqlstate::kInsufficientResources) || waited >= kDescriptorPatience) throw;
    }
    if (MakeRoom()) continue;
    SleepFor(kDescriptorRetryDelay);
    waited += kDescriptorRetryDelay;
  }
}

std::shared_ptr<DescriptorPool::Member> DescriptorPool::ChooseIdle() {
  const std::lock_guard lock(mutex_);
  for (size_t steps = 2 * open_.size(); steps > 0; --steps) {
    open_.splice(open_.end(), open_, open_.begin());
    Member& member = *open_.back();
    const std::lock_guard member_lock(member.mutex);
    if (member.users == 0 && !std::exchange(member.used_lately, false)) return open_.back();
  }
  return nullptr;
}

// The chosen file stays open if it is used meanwhile.
bool DescriptorPool::MakeRoom() {
  const std::shared_ptr<Member> member = ChooseIdle();
  if (member == nullptr) return false;
  const auto must_sync = [&] {
    const std::lock_guard lock(member->mutex);
    return member->must_sync_to_close();
  };
  if (must_sync()) {
    if (const Lease lease = TryUse(*member)) SyncLeased(*member, lease);
  }

  std::unique_ptr<File> closed;  // After the mutexes are released.
  const std::lock_guard lock(mutex_);
  const std::lock_guard member_lock(member->mutex);
  if (member->place && member->users == 0 && (member->failure || !member->must_sync_to_close())) {
    closed = std::move(member->file);
    open_.erase(*std::exchange(member->place, std::nullopt));
    --held_;
  }
  return true;
}

}  // namespace throngdb::inline runtime_layer
