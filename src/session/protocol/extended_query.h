#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/function_ref.h"
#include "session/protocol/query_parts.h"

namespace throngdb::inline session_layer {

struct BindRequest {
  std::string_view portal;
  std::string_view statement;
  size_t parameter_count = 0;
  Formats parameter_formats;
  // Gives the parameters in turn, text already in UTF-8. The bytes last until the next call.
  FunctionRef<std::optional<std::string_view>(bool binary)> next_parameter;
  Formats result_formats;
};

// The extended query protocol. Its Sync is the RequestCycle's.
class ExtendedQuery {
 public:
  explicit ExtendedQuery(const QueryParts& parts) : parts_(parts) {}

  void Parse(std::string_view name, std::string_view sql, std::span<const Oid> parameter_types);
  void Bind(const BindRequest& request);
  void DescribeStatement(std::string_view name);
  void DescribePortal(std::string_view name);
  // A `max_rows` of 0 means all.
  void Execute(std::string_view name, uint64_t max_rows);
  void CloseStatement(std::string_view name) { parts_.prepared.Remove(name); }
  void ClosePortal(std::string_view name) { parts_.portals.Close(name); }

 private:
  void BindParameters(Portal& portal, std::span<const Type* const> types,
                      const BindRequest& request);
  void BindCommandParameters(Portal& portal, std::span<const Oid> declared_types,
                             const BindRequest& request);
  Portal& GetPortal(std::string_view name);

  const QueryParts& parts_;
};

}  // namespace throngdb::inline session_layer
