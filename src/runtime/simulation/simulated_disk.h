#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "runtime/io/disk.h"

namespace throngdb::inline runtime_layer {

enum class DiskOperation : uint8_t { kRead, kWrite, kSync, kChangeDirectory };

// A disk in memory that keeps only the promises that POSIX makes. Any thread may call.
class SimulatedDisk : public Disk {
 public:
  static constexpr size_t kSectorBytes = 512;

  static std::unique_ptr<SimulatedDisk> Make(uint64_t seed);

  // Returns the disk that a power loss now would leave. Each sector holds its synced contents or
  // those of any later write, and each unsynced change of a size or a directory is kept or lost.
  // This disk goes on unharmed, so the engine that uses it can be shut down in the ordinary way.
  virtual std::unique_ptr<SimulatedDisk> Crash() = 0;
  // Returns the disk that killing the process would leave: all is there, but no more of it synced.
  virtual std::unique_ptr<SimulatedDisk> Clone() = 0;

  // `hook` runs before each operation, and may call Crash. If it returns true, the operation fails
  // with 58030; a failed write leaves some of its sectors written. Set it while the disk is idle.
  using FaultHook = std::function<bool(DiskOperation operation, const std::string& path)>;
  virtual void SetFaultHook(FaultHook hook) = 0;

  // Growing a file beyond this total fails with 53100.
  virtual void SetCapacity(uint64_t bytes) = 0;
  virtual uint64_t UsedBytes() = 0;
};

}  // namespace throngdb::inline runtime_layer
