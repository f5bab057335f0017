#include "cli/commands.h"
#include "runtime/disk.h"
#include "runtime/runtime.h"
#include "session/consistency.h"
#include "session/instance.h"

namespace throngdb {

int Check(Settings settings) {
  const std::unique_ptr<Disk> disk = MakePosixDisk();
  const std::string folder(settings.Get("data_directory"));
  if (!disk->Exists(folder) || disk->List(folder).empty()) {
    throw Error(sqlstate::kUndefinedFile, "there is no data folder at \"{}\"", folder);
  }
  std::vector<std::string> faults;
  const std::unique_ptr<Runtime> runtime = MakeThreadedRuntime({});
  runtime->RunOn(0, [&] {
    const auto instance = std::make_unique<Instance>(*runtime, *disk, std::move(settings));
    faults = FindDamage(*instance);
    if (faults.empty()) instance->Close();
  });
  for (const std::string& fault : faults) fmt::print("{}\n", fault);
  fmt::print("{}: {}\n", folder, faults.empty() ? "no damage found" : "DAMAGED");
  return faults.empty() ? 0 : 1;
}

}  // namespace throngdb
