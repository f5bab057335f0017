#include <filesystem>

#include "check/consistency.h"
#include "cli/commands.h"
#include "runtime/io/disk.h"
#include "runtime/io/overlay_disk.h"
#include "runtime/runtime.h"
#include "session/instance.h"

namespace throngdb::inline cli_layer {
namespace {

// On the folder's own disk, which is fit for its data, unless that is read-only or full.
std::unique_ptr<File> OpenScratchFile(Disk& disk, const std::string& folder) {
  constexpr uint64_t kLeastRoomBytes = uint64_t{4} << 20;
  try {
    std::unique_ptr<File> scratch = disk.OpenTemporary(folder);
    scratch->Allocate(0, kLeastRoomBytes);
    return scratch;
  } catch (const Error&) {
    return disk.OpenTemporary(std::filesystem::temp_directory_path());
  }
}

}  // namespace

int Check(Settings settings) {
  const std::unique_ptr<Disk> disk = MakePosixDisk();
  const std::string folder(settings.Get("data_directory"));
  if (!disk->Exists(folder) || disk->List(folder).empty()) {
    throw Error(sqlstate::kUndefinedFile, "there is no data folder at \"{}\"", folder);
  }
  // The folder is opened as by a server, but what that writes is thrown away.
  const std::unique_ptr<Disk> overlay = MakeOverlayDisk(*disk, OpenScratchFile(*disk, folder));
  settings.Set("archive_directory", "", SettingScope::kDefault);
  std::vector<std::string> faults;
  const std::unique_ptr<Runtime> runtime = MakeThreadedRuntime({});
  runtime->RunOn(0, [&] {
    const auto instance = std::make_unique<Instance>(*runtime, *overlay, std::move(settings));
    faults = FindDamage(*instance);
  });
  for (const std::string& fault : faults) fmt::print("{}\n", fault);
  fmt::print("{}: {}\n", folder, faults.empty() ? "no damage found" : "DAMAGED");
  return faults.empty() ? 0 : 1;
}

}  // namespace throngdb::inline cli_layer
