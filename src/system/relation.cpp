#include "system/relation.h"

#include <algorithm>
#include <charconv>
#include <memory>

#include "base/check.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::system {

struct Layout {
  std::vector<std::string_view> names;
  std::vector<Value> constants;  // For every column; null where the value varies.
  std::vector<int> varying;
  std::vector<int> looked_up;
};

namespace {

// Removes and returns what comes before the separator, and removes the separator too.
std::string_view TakeUntil(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
  return taken;
}

Value ConstantOf(const Type& type, std::string_view text) {
  if (text == "null") return Value::Null();
  if (type.oid == oid::kBool) return Value::Bool(text == "true");
  if (type.oid == oid::kChar) return Value::Int(text.empty() ? 0 : text[0]);
  if (type.width == 0) return Value::Bytes(text);
  int64_t number = 0;
  THRONG_CHECK(std::from_chars(text.begin(), text.end(), number).ec == std::errc());
  return type.oid == oid::kFloat4 ? Value::Float(static_cast<double>(number)) : Value::Int(number);
}

class SystemRows final : public ComputedRows {
 public:
  SystemRows(const Relation& relation, std::vector<Column>& columns) : scan_(relation.scan) {
    for (std::string_view rest = relation.columns; !rest.empty();) {
      std::string_view entry = TakeUntil(rest, ", ");
      const int position = static_cast<int>(columns.size());
      const bool varies = entry.find('=') == std::string_view::npos;
      if (varies && entry.ends_with('*')) {
        entry.remove_suffix(1);
        layout_.looked_up.push_back(position);
      }
      const bool is_unlisted = entry.starts_with('+');
      entry.remove_prefix(is_unlisted ? 1 : 0);
      const std::string_view name = TakeUntil(entry, " ");
      const Type* type = FindBuiltinType(TakeUntil(entry, "="));
      THRONG_CHECK(type != nullptr);
      layout_.names.push_back(name);
      layout_.constants.push_back(varies ? Value() : ConstantOf(*type, entry));
      if (varies) layout_.varying.push_back(position);
      columns.push_back({.name = std::string(name),
                         .type = type->oid,
                         .collation = type->collation != 0 ? oid::kCCollation : 0,
                         .width = type->width,
                         .is_unlisted = is_unlisted});
    }
  }

  void Scan(const CatalogView& catalog, Context& context, std::span<const EqualityHint> hints,
            std::span<const int> read,
            FunctionRef<void(std::span<const Value>)> emit) const override {
    const auto is_null = [](const EqualityHint& hint) { return hint.value.is_null(); };
    if (scan_ == nullptr || std::ranges::any_of(hints, is_null)) return;
    system::Scan scan(layout_, catalog, context, hints, read, emit);
    scan_(scan);
  }

  bool LooksUpBy(int column) const override {
    return std::ranges::find(layout_.looked_up, column) != layout_.looked_up.end();
  }

 private:
  void (*scan_)(system::Scan&);
  Layout layout_;
};

}  // namespace

Scan::Scan(const Layout& layout, const CatalogView& catalog, Context& context,
           std::span<const EqualityHint> hints, std::span<const int> read,
           FunctionRef<void(std::span<const Value>)> emit)
    : layout_(layout),
      catalog_(catalog),
      context_(context),
      hints_(hints),
      read_(read),
      emit_(emit),
      row_(layout.constants) {}

void Scan::Emit(std::initializer_list<Cell> cells) {
  THRONG_CHECK(cells.size() == layout_.varying.size());
  const int* position = layout_.varying.data();
  for (const Cell& cell : cells) row_[*position++] = cell.value;
  emit_(row_);
  arena_.Reset();
  YieldPoint();
}

const Value* Scan::Hint(std::string_view column) const {
  for (const EqualityHint& hint : hints_) {
    if (layout_.names[hint.column] == column) return &hint.value;
  }
  return nullptr;
}

std::optional<Oid> Scan::WantedOid(std::string_view column) const {
  const Value* hint = Hint(column);
  if (hint == nullptr) return std::nullopt;
  return static_cast<Oid>(hint->AsInt());
}

std::optional<std::string_view> Scan::WantedName(std::string_view column) const {
  const Value* hint = Hint(column);
  if (hint == nullptr) return std::nullopt;
  return hint->AsBytes();
}

bool Scan::Reads(std::string_view column) const {
  return std::ranges::any_of(read_,
                             [&](int position) { return layout_.names[position] == column; });
}

}  // namespace throngdb::system

namespace throngdb::inline system_layer {

std::vector<ObjectPtr> MakeSystemObjects() {
  std::vector<ObjectPtr> objects;
  for (const auto& relations :
       {system::TableCatalogs(), system::TypeCatalogs(), system::FunctionCatalogs(),
        system::TriggerCatalogs(), system::PartitionCatalogs(), system::ExtensionCatalogs(),
        system::ClusterCatalogs(), system::CrossReferenceCatalogs(), system::EmptyCatalogs(),
        system::ObjectViews(), system::ActivityViews(), system::StandardTableViews(),
        system::StandardConstraintViews(), system::StandardTypeViews(),
        system::StandardPrivilegeViews()}) {
    for (const system::Relation& relation : relations) {
      auto table = std::make_shared<Table>();
      table->oid = relation.oid;
      table->schema = relation.oid > kInformationSchema ? kInformationSchema : kCatalogSchema;
      table->name = relation.name;
      table->owner = kBootstrapRole;
      table->replica_identity = 'n';
      // These are for passwords, and for data that has privileges of its own.
      if (table->name == "pg_authid" || table->name == "pg_shadow" ||
          table->name == "pg_user_mapping" || table->name == "pg_largeobject")
        table->acl = BuiltinAcl('r', kBootstrapRole);
      table->computed = std::make_shared<system::SystemRows>(relation, table->columns);
      objects.push_back(std::move(table));
    }
  }
  return objects;
}

}  // namespace throngdb::inline system_layer
