#include "deparse/source_names.h"

#include <algorithm>

#include "base/function_ref.h"
#include "runtime/fibers/fiber.h"
#include "types/strings/encoding.h"

namespace throngdb::deparse {
namespace {

// Appends _1, _2, ... as needed.
std::string UnusedName(std::string_view wanted, FunctionRef<bool(const std::string&)> is_used) {
  std::string name(wanted);
  for (int i = 1; is_used(name); ++i) {
    YieldPoint();
    const std::string suffix = fmt::format("_{}", i);
    name = std::string(ClipToBytes(wanted, kMaxNameBytes - suffix.size())) + suffix;
  }
  return name;
}

bool IsAmong(const std::string& name, const std::vector<std::string>& names) {
  return std::ranges::find(names, name) != names.end();
}

// Whether it has a merged column that can only be written without a qualifier.
bool HasBareColumn(const Source& source) {
  CheckStack();
  if (source.kind != SourceKind::kJoin) return false;
  return (source.join == JoinKind::kFull && !source.aliased && !source.using_columns.empty()) ||
         HasBareColumn(*source.left) || HasBareColumn(*source.right);
}

// The side that a column of a join comes from, and its position there. A merged one is in both.
std::pair<const Source*, size_t> SideOf(const Source& join, size_t column) {
  if (column < join.using_columns.size()) return {join.left, join.using_columns[column].left};
  const size_t left = join.left->PositionOf(join.columns[column]);
  if (left < join.left->columns.size()) return {join.left, left};
  return {join.right, join.right->PositionOf(join.columns[column])};
}

}  // namespace

void SourceNames::Enter(std::span<Source* const> from) {
  const bool exclusive =
      std::ranges::any_of(from, [](const Source* source) { return HasBareColumn(*source); });
  exclusive_.clear();
  for (const Source* source : from) {
    names_[source] = {.columns = std::vector<std::string>(source->columns.size())};
    NameMerged(*source, {}, exclusive);
  }
  for (const Source* source : from) Name(*source);
}

std::string SourceNames::UnusedColumnName(std::string_view wanted, const SourceName& source) const {
  return UnusedName(wanted, [&](const std::string& name) {
    return IsAmong(name, source.columns) || IsAmong(name, source.merged) ||
           IsAmong(name, source.avoided) || IsAmong(name, exclusive_);
  });
}

// USING needs one name on both sides, so these are chosen first, and are handed down.
void SourceNames::NameMerged(const Source& source, std::vector<std::string> avoided,
                             bool exclusive) {
  CheckStack();
  SourceName& own = names_[&source];
  own.avoided = avoided;
  if (source.kind != SourceKind::kJoin) return;
  for (const Source* side : {source.left, source.right})
    names_[side] = {.columns = std::vector<std::string>(side->columns.size())};
  for (size_t i = source.using_columns.size(); i < own.columns.size() && !source.aliased; ++i) {
    if (own.columns[i].empty()) continue;
    const auto [side, position] = SideOf(source, i);
    names_[side].columns[position] = own.columns[i];
  }
  for (size_t i = 0; i < source.using_columns.size(); ++i) {
    std::string& name = own.columns[i];
    if (name.empty()) {
      name = UnusedColumnName(source.columns[i].name, own);
      if (exclusive) exclusive_.push_back(name);
    }
    own.merged.push_back(name);
    avoided.push_back(name);
    names_[source.left].columns[source.using_columns[i].left] = name;
    names_[source.right].columns[source.using_columns[i].right] = name;
  }
  NameMerged(*source.left, avoided, exclusive);
  NameMerged(*source.right, avoided, exclusive);
}

void SourceNames::Name(const Source& source) {
  CheckStack();
  if (source.kind == SourceKind::kJoin) {
    Name(*source.left);
    Name(*source.right);
  }
  NameColumns(source);
  if (source.kind == SourceKind::kJoin && !source.aliased) return;
  names_[&source].name =
      UnusedName(source.name, [&](const std::string& name) { return IsAmong(name, in_scope_); });
  in_scope_.push_back(names_[&source].name);
}

// What the column is called without a list of aliases.
std::string_view SourceNames::PlainName(const Source& source, size_t column) const {
  if (source.row.table != nullptr) return source.row.table->columns[column].name;
  if (source.kind != SourceKind::kJoin) return source.columns[column].name;
  const auto [side, position] = SideOf(source, column);
  return names_.at(side).columns[position];
}

void SourceNames::NameColumns(const Source& source) {
  SourceName& own = names_[&source];
  const bool is_join = source.kind == SourceKind::kJoin;
  own.lists_columns = source.kind == SourceKind::kFunction ||
                      (source.columns_aliased && source.row.table == nullptr && !is_join);
  // Of two with one name, the newer gives way.
  for (const bool newer : {false, true}) {
    for (size_t i = 0; i < source.columns.size(); ++i) {
      const SourceColumn& column = source.columns[i];
      if (column.name.empty() || column.is_newer != newer) continue;
      const std::string_view plain = PlainName(source, i);
      if (is_join && !source.aliased) {
        own.columns[i] = plain;
      } else if (own.columns[i].empty()) {
        own.columns[i] = UnusedColumnName(column.aliased ? column.name : plain, own);
      }
      own.lists_columns = own.lists_columns || own.columns[i] != plain;
    }
  }
}

}  // namespace throngdb::deparse
