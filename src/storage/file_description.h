#pragma once

#include <cstdint>
#include <string>

#include "base/byte_reader.h"
#include "base/ids.h"
#include "storage/options.h"

namespace throngdb::inline storage_layer {

// What the control file and the log say of a file of pages.
struct FileDescription {
  FileId id = FileId::kNone;
  FileKind kind = FileKind::kHeap;
  Persistence persistence = Persistence::kLogged;
  uint32_t page_count = 0;
  std::string tablespace;  // Empty for the data folder.

  void AppendTo(std::string& out) const;
  static FileDescription ReadFrom(ByteReader& reader);
};

}  // namespace throngdb::inline storage_layer
