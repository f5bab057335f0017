// The errors of broken constraints and of concurrent changes, with the fields that clients read.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "executor/statement_context.h"

namespace throngdb::inline executor_layer {

// The row is in the layout of `table`, and is shown in that of the table that the statement names.
Error NotNullViolation(StatementContext& session, const Table& table, const Table& named,
                       int column, std::span<const Value> row);
Error CheckViolation(StatementContext& session, const Table& table, const Table& named,
                     std::string_view constraint, std::span<const Value> row);

Error PartitionViolation(StatementContext& session, const Table& table, const Table& named,
                         std::span<const Value> row);
Error MissingPartition(StatementContext& session, const Table& table, std::span<const Value> key);
// "(a, lower(b))=(1, x)".
std::string DescribeIndexKey(StatementContext& session, const Table& table, const Index& index,
                             std::span<const Value> key);
Error UniqueViolation(StatementContext& session, const Table& table, const Index& index,
                      std::string_view described_key);

// A key has a value for each of the constraint's columns, in its order.
Error MissingParent(StatementContext& session, const Constraint& foreign_key,
                    std::span<const Value> child_key);
Error RemainingChild(StatementContext& session, const Constraint& foreign_key,
                     std::span<const Value> parent_key);

Error ReferencedPartition(StatementContext& session, const Constraint& foreign_key,
                          const Table& partition, std::span<const Value> child_key);

Error DomainNullViolation(StatementContext& session, Oid domain);
Error DomainCheckViolation(StatementContext& session, Oid domain, std::string_view constraint);

// 40001. `change` is "update" or "delete".
Error ConcurrentChange(std::string_view change);

}  // namespace throngdb::inline executor_layer
