#include "binder/stored/tree_writer.h"

#include <algorithm>
#include <concepts>
#include <type_traits>
#include <unordered_map>

#include "binder/stored/fields.h"
#include "binder/tree/builtins.h"
#include "catalog/stored_tree.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"
#include "types/core/registry.h"
#include "types/sqljson/forms.h"

namespace throngdb::binder {
namespace stored {
namespace {

class TreeWriter {
 public:
  TreeWriter(const Workspace& work, Slot domain_value) : work_(work), domain_value_(domain_value) {}

  template <typename Root>
  StoredSql Store(Root& root) {
    Write("root", &root);
    sql_.tree = tree_.Take();
    return std::move(sql_);
  }

  template <typename T>
  void operator()(std::string_view name, T&& field) {
    if (!IsDefault(field)) Write(name, field);
  }

  void operator()(std::string_view name, int32_t number, int32_t usual) {
    if (number != usual) tree_.AddNumber(name, number);
  }

 private:
  template <typename T>
  static bool IsDefault(const T& field) {
    if constexpr (std::is_enum_v<T>) {
      return field == kNames<T>[0].value;
    } else if constexpr (std::is_scalar_v<T>) {
      return field == T();
    } else if constexpr (requires { field.empty(); }) {
      return field.empty();
    } else {
      return false;
    }
  }
  static bool IsDefault(SlotField field) { return field.slot == kNoSlot; }
  static bool IsDefault(SlotsField field) { return field.slots.empty(); }
  static bool IsDefault(CollationField field) { return field.collation == oid::kNone; }

  void InNode(std::string_view name, FunctionRef<void()> fill) {
    const TreeNodeId node = tree_.Open(name);
    fill();
    tree_.Close(node);
  }

  template <typename T>
  void Write(std::string_view name, T& field) {
    if constexpr (std::is_enum_v<T>) {
      const auto found = std::ranges::find(kNames<T>, field, &Named<T>::value);
      if (found == kNames<T>.end()) throw Unsupported("storing this kind of expression");
      tree_.AddText(name, found->name);
    } else if constexpr (std::integral<T>) {
      tree_.AddNumber(name, static_cast<int64_t>(field));
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      tree_.AddText(name, field);
    } else {
      InNode(name, [&] { Fields(*this, field); });
    }
  }

  template <typename T>
  void Write(std::string_view name, std::vector<T>& items) {
    InNode(name, [&] {
      for (T& item : items) Write({}, item);
    });
  }

  // What several parts of the tree share is written once.
  template <typename T>
  void Write(std::string_view name, T* object) {
    if (object == nullptr) return tree_.AddText(name, {});
    CheckStack();
    YieldPoint();
    if (const auto known = nodes_.find(object); known != nodes_.end())
      return tree_.AddLink(name, known->second);
    const TreeNodeId node = nodes_[object] = tree_.Open(name);
    WriteFields(*object);
    tree_.Close(node);
  }

  void Write(std::string_view name, CollationField field) {
    tree_.AddText(name, field.collation == kIndeterminateCollation
                            ? std::string_view()
                            : CollationName(field.collation));
  }

  void Write(std::string_view name, SlotField field) {
    if (const auto known = slots_.find(field.slot); known != slots_.end())
      return tree_.AddLink(name, known->second);
    const TreeNodeId node = slots_[field.slot] = tree_.Open(name);
    Fields(*this, work_.statement().slots[field.slot]);
    tree_.Close(node);
  }

  void Write(std::string_view name, SlotsField field) {
    InNode(name, [&] {
      for (Slot& slot : field.slots) Write({}, SlotField{slot});
    });
  }

  template <typename T>
  void WriteFields(T& object) {
    Fields(*this, object);
  }

  void WriteFields(Query& query) {
    if (query.command != CommandKind::kSelect) throw Unsupported("storing a statement that writes");
    tree_.AddNumber("level", query.level);
    Fields(*this, query);
  }

  void WriteFields(Expr& expr) {
    if (expr.kind == ExprKind::kSlot && expr.slot == domain_value_) {
      tree_.AddText("domain value", {});
    } else if (expr.kind == ExprKind::kSlot && work_.OriginOf(expr.slot).source != nullptr) {
      WriteColumn("column", expr.slot);
    } else if (expr.kind == ExprKind::kRelabel && expr.details != nullptr) {
      InNode(WholeRowSource(expr) != nullptr ? "whole row" : "tableoid",
             [&] { WriteOwner(*expr.details->source); });
      sql_.reads_whole_row |= WholeRowSource(expr) != nullptr && IsOwnRow(*expr.details->source);
    } else {
      return WriteComputation(expr);
    }
    ResultFields(*this, expr);
  }

  void WriteComputation(Expr expr) {
    const bool calls_routine = expr.function != nullptr && expr.function->oid >= kFirstUserOid;
    if (calls_routine && expr.details != nullptr) {
      for (size_t i = 0; i < expr.details->positions.size(); ++i) {
        if (expr.details->positions[i] < 0) expr.args[i] = nullptr;
      }
    }
    if (expr.kind == ExprKind::kCheckDomain) {
      expr.args.resize(1);
      expr.slot = kNoSlot;
    }
    if (expr.type != oid::kRecord) expr.names.clear();
    Fields(*this, expr);
    if (expr.kind == ExprKind::kConst) WriteValue(expr);
    if (expr.function != nullptr) WriteCall(expr);
    if (expr.details == nullptr) return;
    Fields(*this, *expr.details);
    (*this)("level", expr.details->level);
  }

  void WriteValue(const Expr& constant) {
    if (constant.value.is_null()) return;
    if (constant.value.is_bytes()) return tree_.AddText("bytes", constant.value.AsBytes());
    if (constant.type == oid::kRegproc || constant.type == oid::kRegprocedure) {
      const auto named = static_cast<Oid>(constant.value.AsInt());
      if (const Function* function = work_.context().registry->Find(named))
        return WriteBuiltin("named built-in", *function);
    }
    tree_.AddNumber("word", constant.value.AsInt());
  }

  // By its signature, which holds even in a build that gave it only a provisional oid.
  void WriteBuiltin(std::string_view name, const Function& function) {
    InNode(name, [&] {
      tree_.AddText("name", function.name);
      if (function.schema != "pg_catalog") tree_.AddText("schema", function.schema);
      std::vector<Oid> types;
      for (const Parameter& parameter : function.parameters) types.push_back(parameter.type);
      (*this)("parameters", types);
    });
  }

  void WriteCall(const Expr& call) {
    const Function& function = *call.function;
    if (function.oid >= kFirstUserOid) {
      tree_.AddNumber("routine", function.oid);
    } else if (call.syntax == Syntax::kImplicitCast || call.syntax == Syntax::kExplicitCast) {
      tree_.AddText("cast", {});
    } else if (&function == &Builtins().name_byte) {
      tree_.AddText("name byte", {});
    } else if (JsonFormOf(&function)) {
      tree_.AddText("json form", function.name);
      if (function.volatility == Volatility::kStable) tree_.AddText("stable", {});
    } else {
      WriteBuiltin("built-in", function);
    }
    CallSite site = *call.site;
    std::vector<Oid> types(site.argument_types.begin(), site.argument_types.end());
    (*this)("argument types", types);
    if (site.result_type != call.type) tree_.AddNumber("result type", site.result_type);
    (*this)("result typmod", site.result_typmod, kNoTypmod);
    (*this)("variadic array", site.variadic_array);
  }

  // A row of the table that the expression belongs to.
  bool IsOwnRow(const Source& source) const { return !nodes_.contains(&source); }

  void WriteOwner(Source& source) {
    if (!IsOwnRow(source)) return Write("source", &source);
    sql_.table = source.row.table->oid;
    tree_.AddNumber("own row", source.aliased && source.name == "new" ? 1 : 0);
  }

  void WriteColumn(std::string_view name, Slot slot) {
    Source& source = *work_.OriginOf(slot).source;
    const int column = work_.OriginOf(slot).column;
    InNode(name, [&] {
      WriteOwner(source);
      if (column < 0) {
        tree_.AddText("system", SystemColumnName(column));
      } else if (IsOwnRow(source)) {
        if (std::ranges::count(sql_.columns, column) == 0) sql_.columns.push_back(column);
        tree_.AddNumber("number", std::ranges::find(sql_.columns, column) - sql_.columns.begin());
      } else if (source.row.table != nullptr && source.row.table->oid < kFirstUserOid) {
        tree_.AddText("name", source.row.table->columns[column].name);
      } else if (source.kind == SourceKind::kFunction) {
        WritePlaceAmongCalls(source, slot);
      } else {
        tree_.AddNumber("number", column);
      }
    });
  }

  // Counted for each call, since the row type of an earlier one may gain columns.
  void WritePlaceAmongCalls(const Source& source, Slot slot) {
    for (size_t call = 0; call < source.calls.size(); ++call) {
      const std::vector<Slot>& columns = source.calls[call].columns;
      const auto found = std::ranges::find(columns, slot);
      if (found == columns.end()) continue;
      tree_.AddNumber("call", static_cast<int64_t>(call));
      return tree_.AddNumber("number", found - columns.begin());
    }
    tree_.AddText("ordinality", {});
  }

  // Tells a column of a source from the others, however many are added before it.
  void WriteIdentity(std::string_view name, const SourceColumn& column) {
    InNode(name, [&] {
      column.value != nullptr ? Write("merged", column.value) : WriteColumn("column", column.slot);
    });
  }

  void WriteFields(Source& source) {
    const bool is_relation = source.row.table != nullptr;
    SourceKind kind = is_relation ? SourceKind::kTable : source.kind;
    (*this)("kind", kind);
    if (!is_relation || source.aliased) tree_.AddText("~name", source.name);
    Fields(*this, source);
    if (is_relation) {
      WriteRelation(*source.row.table);
    } else if (kind == SourceKind::kFunction) {
      WriteCalls(source);
    } else if (kind == SourceKind::kJoin) {
      WriteJoin(source);
    } else {
      (*this)("query", source.query);
      return WriteColumns(source);
    }
    if (!source.columns_aliased) return;
    InNode("~aliases", [&] {
      for (const SourceColumn& column : source.columns) {
        if (!column.aliased) continue;
        InNode({}, [&] {
          WriteIdentity("of", column);
          tree_.AddText("name", column.name);
        });
      }
    });
  }

  void WriteRelation(const Table& table) {
    if (table.oid >= kFirstUserOid) {
      tree_.AddNumber("oid", table.oid);
    } else {
      tree_.AddNumber("system schema", table.schema);
      tree_.AddText("system name", table.name);
    }
    tree_.AddNumber("~width", std::ssize(table.columns));
  }

  void WriteColumn(const SourceColumn& column) {
    InNode({}, [&] {
      tree_.AddText("name", column.name);
      Fields(*this, work_.statement().slots[column.slot]);
    });
  }

  void WriteColumns(const Source& source) {
    InNode("columns", [&] {
      for (const SourceColumn& column : source.columns) WriteColumn(column);
    });
  }

  void WriteCalls(Source& source) {
    const auto column_of = [&](Slot slot) { return source.columns[work_.OriginOf(slot).column]; };
    InNode("calls", [&] {
      for (size_t i = 0; i < source.calls.size(); ++i) {
        const CallSource& call = source.calls[i];
        InNode({}, [&] {
          Write("call", call.call);
          if (!call.columns.empty()) tree_.AddText("~name", column_of(call.columns[0]).name);
          if (!source.columns_defined[i]) return;
          InNode("columns", [&] {
            for (const Slot slot : call.columns) WriteColumn(column_of(slot));
          });
        });
      }
    });
    if (source.ordinality != kNoSlot) tree_.AddText("ordinality", {});
  }

  void WriteJoin(Source& join) {
    (*this)("join", join.join);
    Write("left", join.left);
    Write("right", join.right);
    (*this)("on", join.on);
    if (join.using_columns.empty()) return;
    InNode("using", [&] {
      for (size_t i = 0; i < join.using_columns.size(); ++i) {
        const UsingColumn& column = join.using_columns[i];
        InNode({}, [&] {
          tree_.AddText("~name", column.name);
          WriteIdentity("left", join.left->columns[column.left]);
          WriteIdentity("right", join.right->columns[column.right]);
          Write("value", join.columns[i].value);
        });
      }
    });
  }

  const Workspace& work_;
  Slot domain_value_;
  TreeBuilder tree_;
  StoredSql sql_;
  std::unordered_map<const void*, TreeNodeId> nodes_;
  std::unordered_map<Slot, TreeNodeId> slots_;
};

}  // namespace
}  // namespace stored

StoredSql StoreQuery(const Workspace& work, Query& query) {
  return stored::TreeWriter(work, kNoSlot).Store(query);
}

StoredSql StoreExpression(const Workspace& work, Expr& expression, Slot domain_value) {
  return stored::TreeWriter(work, domain_value).Store(expression);
}

}  // namespace throngdb::binder
