// Chooses what the items of FROM and their columns are called in a query's text.
//
// A stored query outlives renames and new columns. Its text must still mean the same when it is
// read back, so the names that it was written with give way to aliases wherever they would now
// clash.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "deparse/bound_tree.h"

namespace throngdb::deparse {

struct SourceName {
  std::string name;
  std::vector<std::string> columns;  // Empty for a dropped one.
  bool lists_columns = false;        // They need a list of aliases.
  std::vector<std::string> merged;   // A join's USING list.
  std::vector<std::string> avoided;  // By its other columns: the USING lists above it.
};

class SourceNames {
 public:
  // Names one FROM clause, unlike those around it.
  void Enter(std::span<Source* const> from);
  size_t in_scope() const { return in_scope_.size(); }
  // Goes back to what in_scope() was.
  void Leave(size_t outer) { in_scope_.resize(outer); }

  bool Has(const Source* source) const { return names_.contains(source); }
  const SourceName& operator[](const Source* source) const { return names_.at(source); }

 private:
  void NameMerged(const Source& source, std::vector<std::string> avoided, bool exclusive);
  void Name(const Source& source);
  void NameColumns(const Source& source);
  std::string_view PlainName(const Source& source, size_t column) const;
  std::string UnusedColumnName(std::string_view wanted, const SourceName& source) const;

  std::unordered_map<const Source*, SourceName> names_;
  std::vector<std::string> in_scope_;
  std::vector<std::string> exclusive_;  // No other column of this FROM clause may have them.
};

}  // namespace throngdb::deparse
