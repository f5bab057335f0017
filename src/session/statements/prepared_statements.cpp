#include "session/statements/prepared_statements.h"

#include <algorithm>
#include <functional>

namespace throngdb::inline session_layer {
namespace {

size_t HashOf(std::string_view name) { return std::hash<std::string_view>()(name); }

}  // namespace

std::vector<PreparedStatements::Slot>::iterator PreparedStatements::Find(std::string_view name) {
  const size_t hash = HashOf(name);
  auto slot = std::ranges::lower_bound(named_, hash, {}, &Slot::hash);
  for (; slot != named_.end() && slot->hash == hash; ++slot) {
    if (slot->statement->name == name) return slot;
  }
  return named_.end();
}

PreparedStatement& PreparedStatements::Get(std::string_view name) {
  if (name.empty()) {
    if (unnamed_.query != nullptr) return unnamed_;
    throw Error(sqlstate::kInvalidSqlStatementName, "unnamed prepared statement does not exist");
  }
  const auto slot = Find(name);
  if (slot != named_.end()) return *slot->statement;
  Error error(sqlstate::kInvalidSqlStatementName, "prepared statement \"{}\" does not exist", name);
  error.diagnostic().routine = "FetchPreparedStatement";  // Drivers look for it to prepare again.
  throw Error(error);
}

void PreparedStatements::Add(PreparedStatement statement) {
  if (statement.name.empty()) {
    unnamed_ = std::move(statement);
    return;
  }
  if (Find(statement.name) != named_.end()) {
    throw Error(sqlstate::kDuplicatePreparedStatement, "prepared statement \"{}\" already exists",
                statement.name);
  }
  const size_t hash = HashOf(statement.name);
  named_.insert(std::ranges::lower_bound(named_, hash, {}, &Slot::hash),
                {hash, std::make_unique<PreparedStatement>(std::move(statement))});
}

void PreparedStatements::Remove(std::string_view name) {
  if (name.empty()) {
    if (unnamed_.query != nullptr) unnamed_ = {};
  } else if (const auto slot = Find(name); slot != named_.end()) {
    named_.erase(slot);
  }
}

void PreparedStatements::ExpirePlans() {
  for (const Slot& slot : named_) {
    if (slot.statement->plan != nullptr) slot.statement->plan->expired = true;
  }
}

std::vector<const PreparedStatement*> PreparedStatements::ListNamed() const {
  std::vector<const PreparedStatement*> statements;
  for (const Slot& slot : named_) statements.push_back(slot.statement.get());
  return statements;
}

}  // namespace throngdb::inline session_layer
