#include "binder/json/json_table_binder.h"

#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "runtime/fibers/fiber.h"
#include "types/json/text.h"

namespace throngdb::binder {
namespace {

using JsonColumnType = ast::JsonTableColumn::Type;

// Columns and paths share one set of names.
void CollectJsonTableNames(const ast::JsonTableColumn& entry,
                           std::unordered_set<std::string_view>& names) {
  CheckStack();
  if (!entry.name.empty() && !names.insert(entry.name).second) {
    throw Error(sqlstate::kDuplicateAlias, "duplicate JSON_TABLE column or path name: {}",
                entry.name)
        .At(entry.name_offset);
  }
  for (const ast::JsonTableColumn& inner : entry.columns) CollectJsonTableNames(inner, names);
}

}  // namespace

struct JsonTableBinder::Layout {
  std::unordered_set<std::string_view> names;
  int unnamed_paths = 0;
  std::vector<Expr*> entries;  // The arguments of each.
  std::vector<Field> columns;

  uint32_t size() const { return entries.size() / JsonArgument::kCount; }
};

void JsonTableBinder::AddEntry(const JsonQueryBinder::Extraction& extraction, Expr* path,
                               std::string_view name, Layout& layout) {
  const auto or_null = [&](Expr* part) {
    return part != nullptr ? part : work_.Constant(oid::kBool, Value::Null());
  };
  layout.entries.insert(
      layout.entries.end(),
      {operands_.NewOptions(extraction.options), or_null(path), or_null(extraction.on_empty),
       or_null(extraction.on_error), work_.Constant(oid::kText, Value::Bytes(work_.Copy(name)))});
  if (extraction.options.role == JsonOptions::Role::kNested) return;
  if (layout.columns.size() == kMaxTargets) {
    throw Error(sqlstate::kTooManyColumns, "functions in FROM can return at most {} columns",
                kMaxTargets);
  }
  layout.columns.push_back({std::string(name), extraction.type.type, extraction.type.typmod});
}

void JsonTableBinder::AddColumn(const ast::JsonTableColumn& syntax, Layout& layout) {
  using Extraction = ast::JsonExtraction;
  if (syntax.type == JsonColumnType::kOrdinality) {
    return AddEntry({{.role = JsonOptions::Role::kOrdinality}, {oid::kInt4}}, nullptr, syntax.name,
                    layout);
  }
  Extraction extraction = syntax.extraction;
  if (extraction.function == Extraction::Function::kValue) {
    const Type& type =
        work_.BaseTypeOf(operands_.BindOutput(extraction.output, false).value().type);
    if (IsJsonType(type.oid) || type.is_array() || type.is_row() ||
        extraction.wrapper != Extraction::Wrapper::kUnwritten ||
        extraction.quotes != Extraction::Quotes::kUnwritten) {
      extraction.function = Extraction::Function::kQuery;
    }
  }
  std::string own_member = "$.";
  builtin::AppendJsonString(syntax.name, own_member);
  ast::Constant usual_path;
  usual_path.type = ast::Constant::Type::kString;
  usual_path.text = own_member;
  Expr* path = queries_.BindPath(syntax.path != nullptr ? *syntax.path : usual_path);
  AddEntry(queries_.BindExtraction(extraction, syntax.name, syntax.offset), path, syntax.name,
           layout);
}

void JsonTableBinder::AddPath(const ast::JsonTableColumn& syntax, Layout& layout) {
  CheckStack();
  std::string name(syntax.name);
  while (name.empty() || (syntax.name.empty() && layout.names.contains(name))) {
    name = fmt::format("json_table_path_{}", layout.unnamed_paths++);
  }
  const size_t own = layout.size();
  JsonOptions options{.role = JsonOptions::Role::kNested};
  AddEntry({options}, queries_.BindPath(*syntax.path), name, layout);
  bool has_ordinality = false;
  for (const ast::JsonTableColumn& column : syntax.columns) {
    if (column.type == JsonColumnType::kOrdinality && std::exchange(has_ordinality, true)) {
      throw Error(sqlstate::kSyntaxError, "only one FOR ORDINALITY column is allowed")
          .At(column.offset);
    }
    if (column.type != JsonColumnType::kNested) AddColumn(column, layout);
  }
  for (const ast::JsonTableColumn& column : syntax.columns) {
    if (column.type == JsonColumnType::kNested) AddPath(column, layout);
  }
  options.entries = layout.size() - own - 1;
  layout.entries[own * JsonArgument::kCount] = operands_.NewOptions(options);
}

Source* JsonTableBinder::BindTable(const ast::FromJsonTable& syntax) {
  using enum ast::JsonBehavior::Type;
  const ast::JsonBehavior::Type on_error = syntax.on_error.type;
  if (on_error != kUnwritten && on_error != kError && on_error != kEmptyArray) {
    throw Error(sqlstate::kSyntaxError, "invalid ON ERROR behavior")
        .Detail("Only EMPTY [ ARRAY ] or ERROR is allowed in the top-level ON ERROR clause.")
        .At(syntax.on_error.offset);
  }
  Layout layout;
  CollectJsonTableNames(syntax.rows, layout.names);

  Scope& scope = scopes_.current();
  const Override lateral(scope.in_lateral, true);
  const Override own_sets(scope.query->returns_sets, false);
  const Override in_from(scope.clause, clause::kFromFunction);
  std::vector<Expr*> args = {queries_.BindDocument(syntax.document)};
  const std::vector<Expr*> variables = queries_.BindVariables(syntax.variables);
  AddPath(syntax.rows, layout);
  args.insert(args.end(), layout.entries.begin(), layout.entries.end());
  args.insert(args.end(), variables.begin(), variables.end());
  if (syntax.alias.columns.size() > layout.columns.size()) {
    throw Error(sqlstate::kInvalidColumnReference,
                "JSON_TABLE function has {} columns available but {} columns specified",
                layout.columns.size(), syntax.alias.columns.size());
  }
  const JsonOptions options{.entries = layout.size(),
                            .on_error = on_error == kError ? JsonOptions::Behavior::kError
                                                           : JsonOptions::Behavior::kEmptyArray};
  Expr* call = operands_.NewForm(JsonForm::kTable, options, oid::kRecord, std::move(args), false,
                                 syntax.offset);
  Source* source = sources_.NewSource(SourceKind::kFunction, "json_table");
  sources_.AddCall(*source, call, source->name, layout.columns);
  source->lateral = syntax.lateral || scopes_.FindLocalColumn(call) != nullptr;
  return source;
}

}  // namespace throngdb::binder
