// How a system relation is declared, and how its rows are produced.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/function_ref.h"
#include "catalog/catalog_view.h"
#include "catalog/computed_rows.h"
#include "system/system.h"

namespace throngdb::system {

// The relations that others refer to by number.
inline constexpr Oid kPgDefaultAcl = 826;
inline constexpr Oid kPgTablespace = 1213;
inline constexpr Oid kPgType = 1247;
inline constexpr Oid kPgProc = 1255;
inline constexpr Oid kPgClass = 1259;
inline constexpr Oid kPgAuthid = 1260;
inline constexpr Oid kPgDatabase = 1262;
inline constexpr Oid kPgAttrdef = 2604;
inline constexpr Oid kPgConstraint = 2606;
inline constexpr Oid kPgNamespace = 2615;
inline constexpr Oid kPgRewrite = 2618;
inline constexpr Oid kPgTrigger = 2620;
inline constexpr Oid kPgExtension = 3079;
// System relations from here on are shown as views, which they are in PostgreSQL.
inline constexpr Oid kFirstSystemView = 12000;

// A Value made from whatever C++ type suits the column. Text is borrowed.
struct Cell {
  // NOLINTBEGIN(google-explicit-constructor): rows are written as lists of plain values.
  Cell(Value any) : value(any) {}
  template <std::integral T>
  Cell(T number) : value(Value::Int(static_cast<int64_t>(number))) {}
  Cell(double number) : value(Value::Float(number)) {}
  Cell(const char* text) : value(Value::Bytes(text)) {}
  Cell(std::string_view text) : value(Value::Bytes(text)) {}
  Cell(const std::string& text) : value(Value::Bytes(text)) {}
  template <typename T>
  Cell(const std::optional<T>& maybe) : value(maybe ? Cell(*maybe).value : Value()) {}
  // NOLINTEND(google-explicit-constructor)

  Value value;
};

inline Value NullIfEmpty(std::string_view text) {
  return text.empty() ? Value() : Value::Bytes(text);
}
inline Value NullIfZero(int64_t number) { return number == 0 ? Value() : Value::Int(number); }
inline Value OnlyIf(bool condition, Cell cell) { return condition ? cell.value : Value(); }

class Scan;

// `columns` lists "name type" with commas between. After the type may come:
//   =VALUE   Every row has this value, which Scan::Emit does not take: null, true, false, a whole
//            number, a letter for a "char", or text.
//   *        The scan looks rows up by this column rather than visit them all.
// Those of information_schema have the oids after its own.
struct Relation {
  Oid oid;
  const char* name;
  void (*scan)(Scan& scan);  // Null if the feature that it lists is not supported.
  const char* columns;
};

struct Layout;

// One reading of a system relation.
class Scan {
 public:
  Scan(const Layout& layout, const CatalogView& catalog, Context& context,
       std::span<const EqualityHint> hints, std::span<const int> read,
       FunctionRef<void(std::span<const Value>)> emit);

  bool is_for_dump() const { return session().search_path().is_for_dump(); }
  const CatalogView& catalog() const { return catalog_; }
  Context& context() const { return context_; }
  StatementContext& session() const { return context_.Attached<StatementContext>(); }
  ActivitySources& sources() const { return context_.Attached<ActivitySources>(); }
  // For the values of one row.
  Arena& arena() { return arena_; }

  void Emit(std::initializer_list<Cell> cells);

  // The only value of this column that the reader wants, if there is one.
  std::optional<Oid> WantedOid(std::string_view column) const;
  std::optional<std::string_view> WantedName(std::string_view column) const;
  // False if the reader has no use for this column, so that costly values can be left out.
  bool Reads(std::string_view column) const;

  // Every object of a kind, or only the one whose oid the reader wants in this column.
  template <typename T>
  std::vector<const T*> Objects(std::string_view oid_column) const {
    const std::optional<Oid> wanted = WantedOid(oid_column);
    if (!wanted) return catalog_.List<T>();
    const T* object = catalog_.Find<T>(*wanted);
    return object != nullptr ? std::vector<const T*>{object} : std::vector<const T*>();
  }

  // Every table or index, or only those with the name that the reader wants in this column.
  template <typename T>
  std::vector<const T*> Relations(std::string_view name_column) const {
    const std::optional<std::string_view> wanted = WantedName(name_column);
    if (!wanted) return catalog_.List<T>();
    std::vector<const T*> found;
    for (const Object* schema : catalog_.List(ObjectKind::kSchema)) {
      const Object* relation = catalog_.FindRelation(schema->oid, *wanted);
      if (relation != nullptr && relation->kind == T::kKind) found.push_back(relation->As<T>());
    }
    return found;
  }

 private:
  const Value* Hint(std::string_view column) const;

  const Layout& layout_;
  const CatalogView& catalog_;
  Context& context_;
  std::span<const EqualityHint> hints_;
  std::span<const int> read_;
  FunctionRef<void(std::span<const Value>)> emit_;
  std::vector<Value> row_;
  Arena arena_;
};

// One for each file of relations.
std::span<const Relation> TableCatalogs();
std::span<const Relation> TypeCatalogs();
std::span<const Relation> FunctionCatalogs();
std::span<const Relation> TriggerCatalogs();
std::span<const Relation> PartitionCatalogs();
std::span<const Relation> ExtensionCatalogs();
std::span<const Relation> ClusterCatalogs();
std::span<const Relation> CrossReferenceCatalogs();
std::span<const Relation> EmptyCatalogs();
std::span<const Relation> ObjectViews();
std::span<const Relation> ActivityViews();
std::span<const Relation> StandardTableViews();
std::span<const Relation> StandardConstraintViews();
std::span<const Relation> StandardTypeViews();
std::span<const Relation> StandardPrivilegeViews();

}  // namespace throngdb::system
