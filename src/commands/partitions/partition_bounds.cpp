#include "commands/partitions/partition_bounds.h"

#include <algorithm>

#include "binder/definitions.h"
#include "catalog/partitions.h"
#include "commands/indexes/indexes.h"
#include "commands/objects/lookup.h"
#include "compiler/expressions.h"
#include "executor/row_evaluator.h"
#include "types/collations/collation.h"
#include "types/core/support.h"

namespace throngdb::ddl {
namespace {

std::string_view NameOf(PartitionStrategy strategy) {
  if (strategy == PartitionStrategy::kRange) return "range";
  return strategy == PartitionStrategy::kList ? "list" : "hash";
}

bool IsInPartitionKey(const Table& table, int column) {
  return std::ranges::any_of(table.partition_key, [&](const KeyColumn& key) {
    return key.column == column ||
           std::ranges::count(key.expression.references, ColumnRef(table.oid, column)) > 0;
  });
}

BoundValue EvaluateBound(CommandContext& session, const Table& parent, const KeyColumn& key,
                         const ast::Expr& written) {
  const bool is_range = parent.partition_strategy == PartitionStrategy::kRange;
  if (const auto* word = written.If<ast::ColumnRef>();
      word != nullptr && is_range && word->names.size() == 1) {
    if (word->names[0] == "minvalue") return {BoundValue::Kind::kMinimum};
    if (word->names[0] == "maxvalue") return {BoundValue::Kind::kMaximum};
  }
  RowEvaluator evaluator(session, PlanExpression(session, written,
                                                 {ExpressionUse::kPartitionBound, nullptr, key.type,
                                                  key.typmod, key.name}));
  const Value value = evaluator.Evaluate();
  if (value.is_null() && is_range)
    throw Error(sqlstate::kInvalidObjectDefinition, "cannot specify NULL in range bound");
  return {.value = OwnedValue(value)};
}

std::vector<BoundValue> EvaluateEnd(CommandContext& session, const Table& parent,
                                    ast::Exprs written, std::string_view keyword) {
  if (written.size() != parent.partition_key.size()) {
    throw Error(sqlstate::kInvalidTableDefinition,
                "{} must specify exactly one value per partitioning column", keyword);
  }
  std::vector<BoundValue> end;
  for (const ast::Expr* part : written) {
    BoundValue next = EvaluateBound(session, parent, parent.partition_key[end.size()], *part);
    if (!end.empty() && end.back().kind != BoundValue::Kind::kValue &&
        next.kind != end.back().kind) {
      throw Error(sqlstate::kDatatypeMismatch, "every bound following {0} must also be {0}",
                  end.back().kind == BoundValue::Kind::kMinimum ? "MINVALUE" : "MAXVALUE")
          .At(part->offset);
    }
    end.push_back(std::move(next));
  }
  return end;
}

void CheckModulus(const PartitionMap& map, const ast::PartitionBound& written) {
  if (written.modulus <= 0)
    throw Error(sqlstate::kInvalidTableDefinition,
                "modulus for hash partition must be an integer value greater than zero");
  if (written.remainder >= written.modulus)
    throw Error(sqlstate::kInvalidTableDefinition,
                "remainder for hash partition must be less than modulus");
  if (!map.AdmitsModulus(written.modulus))
    throw Error(sqlstate::kInvalidObjectDefinition,
                "every hash partition modulus must be a factor of the next larger modulus");
}

}  // namespace

void SetPartitionKey(CommandContext& session, Table& draft, const ast::PartitionKey& key) {
  for (const PartitionStrategy strategy :
       {PartitionStrategy::kRange, PartitionStrategy::kList, PartitionStrategy::kHash}) {
    if (builtin::EqualsIgnoringCase(key.strategy, NameOf(strategy)))
      draft.partition_strategy = strategy;
  }
  if (draft.partition_strategy == PartitionStrategy::kNone)
    throw Error(sqlstate::kInvalidParameterValue, "unrecognized partitioning strategy \"{}\"",
                key.strategy);
  if (draft.partition_strategy == PartitionStrategy::kList && key.parts.size() > 1) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                "cannot use \"list\" partition strategy with more than one column");
  }
  Index index;
  index.method = &draft.partition_method();
  for (const ast::IndexElement& part : key.parts) {
    if (part.expr == nullptr && IsSystemColumn(part.column))
      throw Error(sqlstate::kInvalidObjectDefinition,
                  "cannot use system column \"{}\" in partition key", part.column);
    if (part.expr == nullptr && draft.FindColumn(part.column) < 0) {
      throw Error(sqlstate::kUndefinedColumn, "column \"{}\" named in partition key does not exist",
                  part.column);
    }
    if (part.expr != nullptr &&
        BindExpression(session, *part.expr, {ExpressionUse::kPartitionKey, &draft})
            .columns.empty()) {
      throw Error(sqlstate::kInvalidObjectDefinition,
                  "cannot use constant expression as partition key");
    }
    const KeyColumn& added = index.keys.emplace_back(KeyOf(session, draft, index, part));
    if (added.collation == kIndeterminateCollation) {
      throw Error(sqlstate::kInvalidTableDefinition,
                  "no collation was derived for partition key column {} with collatable type {}",
                  index.keys.size(), TypeName(session, added.type))
          .Hint("Use the COLLATE clause to set the collation explicitly.");
    }
    const Type& type = session.catalog().BaseTypeOf(added.type);
    const bool orders_rows = draft.partition_strategy == PartitionStrategy::kRange &&
                             type.ordering != nullptr &&
                             ValueOrder(session.catalog(), type.oid, added.collation).reads_types();
    if (type.is_row() || orders_rows) throw Unsupported("a partition key of a composite type");
  }
  CheckKeys(session, index);
  for (KeyColumn& part : index.keys) part.hashes_portably = true;
  draft.partition_key = std::move(index.keys);
  for (int column = 0; column < std::ssize(draft.columns); ++column) {
    if (draft.columns[column].generated && IsInPartitionKey(draft, column))
      throw Error(sqlstate::kInvalidObjectDefinition,
                  "cannot use generated column in partition key");
  }
}

PartitionBound MakeBound(CommandContext& session, const Table& parent, const PartitionMap& map,
                         std::string_view name, const ast::PartitionBound& written) {
  const PartitionStrategy strategy = parent.partition_strategy;
  PartitionBound bound{.is_default = written.strategy == 0};
  if (bound.is_default && strategy == PartitionStrategy::kHash)
    throw Error(sqlstate::kInvalidTableDefinition,
                "a hash-partitioned table may not have a default partition");
  if (!bound.is_default && written.strategy != Raw(strategy)) {
    throw Error(sqlstate::kInvalidTableDefinition, "invalid bound specification for a {} partition",
                NameOf(strategy))
        .At(written.offset);
  }
  if (written.strategy == Raw(PartitionStrategy::kRange)) {
    bound.values = EvaluateEnd(session, parent, written.values, "FROM");
    bound.upper = EvaluateEnd(session, parent, written.upper, "TO");
  } else {
    for (const ast::Expr* value : written.values) {
      BoundValue next = EvaluateBound(session, parent, parent.partition_key[0], *value);
      const auto is_same = [&](const BoundValue& earlier) {
        return earlier.value.get().Identical(next.value.get());
      };
      if (std::ranges::none_of(bound.values, is_same)) bound.values.push_back(std::move(next));
    }
  }

  const CatalogView& catalog = session.catalog();

  if (bound.is_default) {
    if (map.default_partition() == 0) return bound;
    throw Error(sqlstate::kInvalidObjectDefinition,
                R"(partition "{}" conflicts with existing default partition "{}")", name,
                catalog.Get<Table>(map.default_partition()).name)
        .At(written.offset);
  }
  if (strategy == PartitionStrategy::kHash) {
    CheckModulus(map, written);
    bound.modulus = written.modulus;
    bound.remainder = written.remainder;
  } else if (strategy == PartitionStrategy::kRange &&
             map.Encode(bound.values) >= map.Encode(bound.upper)) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                "empty range bound specified for partition \"{}\"", name)
        .At(written.offset);
  }
  if (const Oid other = map.FindOverlap(bound)) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                R"(partition "{}" would overlap partition "{}")", name,
                catalog.Get<Table>(other).name)
        .At(written.offset);
  }
  return bound;
}

void RequireNotInPartitionKey(const Table& table, int column, std::string_view verb) {
  if (!IsInPartitionKey(table, column)) return;
  throw Error(sqlstate::kInvalidTableDefinition,
              R"(cannot {} column "{}" because it is part of the partition key of relation "{}")",
              verb, table.columns[column].name, table.name);
}

void RequireCoversPartitionKey(const Table& table, const Index& index) {
  const std::string_view kind = index.primary ? "PRIMARY KEY" : "UNIQUE";
  for (const KeyColumn& part : table.partition_key) {
    if (part.column < 0)
      throw Error(sqlstate::kFeatureNotSupported,
                  "unsupported {} constraint with partition key definition", kind);
    const auto is_part = [&](const KeyColumn& key) {
      return key.column == part.column && key.collation == part.collation;
    };
    if (std::ranges::any_of(index.keys, is_part)) continue;
    throw Error(sqlstate::kFeatureNotSupported,
                "unique constraint on partitioned table must include all partitioning columns")
        .Detail(fmt::format(
            R"({} constraint on table "{}" lacks column "{}" which is part of the partition key.)",
            kind, table.name, table.columns[part.column].name));
  }
}

}  // namespace throngdb::ddl
