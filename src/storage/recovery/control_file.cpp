#include "storage/recovery/control_file.h"

#include <algorithm>
#include <array>

#include "base/crc32c.h"
#include "storage/format.h"

namespace throngdb::inline storage_layer {
namespace {

constexpr std::array<std::string_view, 2> kNames = {"control.1", "control.2"};
// Spare room lets a checkpoint, which is what frees log space, finish on a full disk.
constexpr uint64_t kSpareBytes = 64 << 10;

std::string Encode(const Control& control) {
  std::string body;
  body.append(BytesOf(control.sequence)).append(BytesOf(control.epoch));
  body.append(BytesOf(control.redo)).append(BytesOf(control.log_segment_bytes));
  body.append(BytesOf(control.next_file_id)).append(BytesOf(control.stopped_cleanly));
  body.append(BytesOf(control.copy_end)).append(BytesOf(control.epoch_seed));
  AppendSized(body, control.log_directory);
  AppendSized(body, control.client_state);
  body.append(BytesOf(control.backlog.kept_from));
  body.append(BytesOf(static_cast<uint32_t>(control.backlog.runs.size())));
  for (const ArchiveBacklog::Run& run : control.backlog.runs) body.append(BytesOf(run));
  for (const FileDescription& file : control.files) file.AppendTo(body);

  std::string bytes = MakeFileHeader(FileRole::kControl, control.folder_id);
  AppendSized(bytes.append(BytesOf(Crc32c(body))), body);
  return bytes;
}

std::optional<Control> Decode(std::string_view bytes, const std::string& path) {
  if (!IsIntactFileHeader(bytes) || bytes.size() < kFileHeaderBytes + 2 * sizeof(uint32_t)) {
    return std::nullopt;
  }
  Control control{.folder_id = ReadFileHeader(bytes, FileRole::kControl, path)};
  ByteReader framing(bytes.substr(kFileHeaderBytes));
  const auto checksum = framing.Read<uint32_t>();
  const auto size = framing.Read<uint32_t>();
  ByteReader body(framing.rest().substr(0, size));
  if (size == 0 || Crc32c(body.rest()) != checksum) return std::nullopt;

  control.sequence = body.Read<uint64_t>();
  control.epoch = body.Read<uint64_t>();
  control.redo = body.Read<Lsn>();
  control.log_segment_bytes = body.Read<uint64_t>();
  control.next_file_id = body.Read<uint32_t>();
  control.stopped_cleanly = body.Read<uint8_t>() != 0;
  control.copy_end = body.Read<Lsn>();
  control.epoch_seed = body.Read<uint64_t>();
  control.log_directory = body.Sized();
  control.client_state = body.Sized();
  if (FormatVersionOf(bytes) >= 2) {
    control.backlog.kept_from = body.Read<Lsn>();
    for (auto count = body.Read<uint32_t>(); count > 0; --count)
      control.backlog.runs.push_back(body.Read<ArchiveBacklog::Run>());
  }
  while (!body.empty()) control.files.push_back(FileDescription::ReadFrom(body));
  return control;
}

std::unique_ptr<File> OpenControlCopy(Disk& disk, const std::string& data_directory,
                                      std::string_view name, size_t bytes) {
  auto copy = disk.Open(fmt::format("{}/{}", data_directory, name), OpenMode::kCreate);
  if (copy->Size() < bytes) copy->Allocate(0, bytes + kSpareBytes);
  return copy;
}

// A crash may have left only one good copy, and that one unsynced. It must not be overwritten while
// it is the only one.
void MendControl(Disk& disk, const std::string& data_directory, std::string_view good_name,
                 const Control& control) {
  const std::string bytes = Encode(control);
  OpenControlCopy(disk, data_directory, good_name, bytes.size())->Sync();
  disk.SyncDirectory(data_directory);
  const auto other =
      OpenControlCopy(disk, data_directory, kNames[good_name == kNames[0] ? 1 : 0], bytes.size());
  other->Write(0, bytes.data(), bytes.size());
  other->Sync();
  disk.SyncDirectory(data_directory);
}

}  // namespace

void WriteControl(Disk& disk, const std::string& data_directory, const Control& control) {
  const std::string bytes = Encode(control);
  std::vector<std::unique_ptr<File>> copies;
  for (const std::string_view name : kNames) {
    copies.push_back(OpenControlCopy(disk, data_directory, name, bytes.size()));
  }
  for (const auto& copy : copies) {
    copy->Write(0, bytes.data(), bytes.size());
    copy->Sync();
  }
  disk.SyncDirectory(data_directory);
}

std::optional<Control> ReadControl(Disk& disk, const std::string& data_directory) {
  std::optional<Control> newest;
  std::string newest_name;
  bool has_control = false;
  bool has_others = false;
  for (const std::string& name : disk.List(data_directory)) {
    if (std::ranges::find(kNames, name) == kNames.end()) {
      has_others =
          has_others || !(name.starts_with('.') || name.ends_with(".conf") || name == "lost+found");
      continue;
    }
    has_control = true;
    const std::string path = data_directory + "/" + name;
    std::optional<Control> control = Decode(ReadWholeFile(disk, path), path);
    if (control && (!newest || control->sequence > newest->sequence)) {
      newest = std::move(control);
      newest_name = name;
    }
  }
  if (newest) MendControl(disk, data_directory, newest_name, *newest);
  if (newest || !has_others) return newest;
  if (has_control) {
    throw DamagedFile(fmt::format("{}/{}", data_directory, kNames[0]),
                      "neither copy of it is valid");
  }
  throw Error(sqlstate::kObjectNotInPrerequisiteState,
              "\"{}\" is not a throngdb data folder, and is not empty", data_directory);
}

Control PeekControl(Disk& disk, const std::string& data_directory) {
  // Of the two, at most one is being written, and the later one is never ahead.
  for (const std::string_view name : {kNames[1], kNames[0], kNames[1]}) {
    const std::string path = fmt::format("{}/{}", data_directory, name);
    if (!disk.Exists(path)) continue;
    if (std::optional<Control> control = Decode(ReadWholeFile(disk, path), path))
      return *std::move(control);
  }
  throw Error(sqlstate::kUndefinedFile, "there is no data folder at \"{}\"", data_directory);
}

}  // namespace throngdb::inline storage_layer
