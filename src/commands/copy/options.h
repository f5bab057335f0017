#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/forward.h"
#include "parser/ast_utility.h"
#include "types/forward.h"
#include "types/strings/encoding.h"

namespace throngdb::inline commands_layer {

struct CopyOptions {
  enum class Format : uint8_t { kText, kCsv, kBinary };
  enum class Header : uint8_t { kNone, kPresent, kMatch };

  // Throws for options that are unknown, repeated or at odds with each other.
  CopyOptions(const ast::Copy& copy, Encoding client_encoding);

  bool csv() const { return format == Format::kCsv; }
  bool binary() const { return format == Format::kBinary; }

  Format format = Format::kText;
  Header header = Header::kNone;
  Encoding encoding;
  bool freeze = false;
  char delimiter = '\t';
  char quote = '"';
  char escape = '"';
  std::string_view null = "\\N";
  const ast::Copy::CopyOption* force_quote = nullptr;
  const ast::Copy::CopyOption* force_not_null = nullptr;
  const ast::Copy::CopyOption* force_null = nullptr;
};

// A column that is being copied.
struct CopyColumn {
  std::string_view name;
  const Type* type = nullptr;
  int32_t typmod = -1;
  bool force_quote = false;
  bool force_not_null = false;
  bool force_null = false;
};

// Sets the flags that the FORCE options ask for. `table` is null if a query is being copied.
void ApplyForceOptions(const CopyOptions& options, const Table* table,
                       std::span<CopyColumn> columns);

// What a binary file starts with.
inline constexpr std::string_view kBinaryCopySignature{"PGCOPY\n\377\r\n\0", 11};

}  // namespace throngdb::inline commands_layer
