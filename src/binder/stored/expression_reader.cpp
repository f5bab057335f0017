// Reads expressions, and fills in what has a definition of its own.
#include "binder/stored/tree_reader.h"
#include "binder/tree/builtins.h"
#include "catalog/access.h"
#include "types/records/reshape.h"
#include "types/sqljson/forms.h"

namespace throngdb::binder::stored {
namespace {

// Dependencies keep a column's type from changing under its readers. This is the check of that.
void RequireType(const Workspace& work, std::string_view column, Oid now, Oid stored) {
  if (now == stored) return;
  throw Error(sqlstate::kDatatypeMismatch,
              R"(a stored definition reads column "{}" as type {}, which it no longer has)", column,
              work.NameOf(stored));
}

}  // namespace

void TreeReader::Make(const TreeNode& node, Expr*& expr) {
  expr = ReadReference(node);
  if (expr == nullptr) expr = ReadComputation(node);
  made_[node.id()] = expr;
}

// Null unless it reads a column, a whole row or the like.
Expr* TreeReader::ReadReference(const TreeNode& node) {
  const auto type = static_cast<Oid>(node.Number("type"));
  Expr* read = nullptr;
  if (const TreeField* field = node.Find("column")) {
    const TreeNode column = field->AsNode();
    if (column.Find("system") != nullptr) {
      read = parts_.columns.FindSystemColumn(OwnerOf(column), column.Text("system"), -1);
    } else {
      const ColumnPlace place = PlaceOf(column);
      read = parts_.columns.ReadColumn(*place.source, place.column, -1);
      RequireType(work_, place.source->columns[place.column].name, read->type, type);
    }
  } else if (const TreeField* row = node.Find("whole row")) {
    read = ReadWholeRow(OwnerOf(row->AsNode()), type);
  } else if (const TreeField* table = node.Find("tableoid")) {
    read = parts_.columns.FindSystemColumn(OwnerOf(table->AsNode()), "tableoid", -1);
  } else if (node.Find("domain value") != nullptr) {
    if (domain_value_ != kNoSlot) read = work_.Read(domain_value_);
  } else {
    return nullptr;
  }
  if (read == nullptr) throw DamagedTree();
  read->collation = oid::kNone;
  const Override inside(node_, &node);
  ResultFields(*this, *read);
  return read;
}

// A partition's trigger sees rows of the type that its condition was written for.
Expr* TreeReader::ReadWholeRow(Source& source, Oid type) {
  Expr* whole = parts_.columns.WholeRow(source, -1);
  if (whole->type == type) return whole;
  if (source.row.table == nullptr) throw DamagedTree();
  Expr* row = work_.NewExpr(ExprKind::kRow, type);
  for (const Field& field : work_.TypeOf(type).fields) {
    const int column = field.type != oid::kNone ? source.row.table->FindColumn(field.name) : -1;
    row->args.push_back(column >= 0 ? parts_.columns.ReadColumn(source, column, -1)
                                    : work_.Constant(oid::kInt4, Value::Null()));
    row->names.push_back(work_.Copy(field.name));
  }
  return work_.ReferTo(source, "*", row, -1);
}

Expr* TreeReader::ReadComputation(const TreeNode& node) {
  Expr* expr = work_.New<Expr>();
  ReadFields(node, *expr);
  const bool is_summary = expr->kind == ExprKind::kAggregate || expr->kind == ExprKind::kWindow;
  if (is_summary || node.Find("columns") != nullptr || node.Find("~positions") != nullptr ||
      node.Find("~argument names") != nullptr) {
    CallDetails& details = work_.DetailsOf(*expr);
    ReadFields(node, details);
    if (expr->kind == ExprKind::kAggregate)
      details.level = static_cast<int>(node.Number("level")) + level_shift_;
  }
  ReadCall(node, *expr);
  switch (expr->kind) {
    case ExprKind::kConst:
      ReadValue(node, *expr);
      break;
    case ExprKind::kParameter:
      ReadParameter(*expr);
      break;
    case ExprKind::kRow:
      if (expr->type != oid::kRecord) FollowFields(*expr);
      break;
    case ExprKind::kField:
      FollowField(*expr);
      break;
    case ExprKind::kCheckDomain:
      parts_.coercer.AddDomainChecks(*expr);
      break;
    default:
      break;
  }
  return expr;
}

void TreeReader::ReadValue(const TreeNode& node, Expr& constant) {
  if (const TreeField* word = node.Find("word")) {
    constant.value = Value::Int(word->AsNumber());
  } else if (const TreeField* bytes = node.Find("bytes")) {
    constant.value = Reshape(Value::Bytes(work_.Copy(bytes->bytes)), work_.TypeOf(constant.type),
                             work_.context());
  } else if (const TreeField* function = node.Find("named built-in")) {
    constant.value = Value::Int(FindBuiltin(function->AsNode()).oid);
  }
}

void TreeReader::ReadParameter(Expr& parameter) {
  Variables* variables = parts_.options.variables;
  if (variables == nullptr) return;  // It is only being printed.
  const std::string name = fmt::format("${}", parameter.index + 1);
  const std::string_view names[] = {name};
  const std::optional<PlanVariable> variable = variables->Find(names, false);
  if (!variable) throw DamagedTree();
  variables->Use(*variable);
  parameter.index = variable->index;
}

const Function& TreeReader::FindBuiltin(const TreeNode& node) {
  const std::string_view schema =
      node.Find("schema") != nullptr ? node.Text("schema") : "pg_catalog";
  const auto types = ReadAs<std::vector<Oid>>(node, "parameters");
  for (const Function* function : work_.registry().Find(node.Text("name"))) {
    if (function->schema == schema &&
        std::ranges::equal(function->parameters, types, {}, &Parameter::type)) {
      return *function;
    }
  }
  throw DamagedTree();
}

void TreeReader::ReadCall(const TreeNode& node, Expr& call) {
  const Function* function = nullptr;
  const Routine* routine = nullptr;
  if (const TreeField* builtin = node.Find("built-in")) {
    function = &FindBuiltin(builtin->AsNode());
  } else if (node.Find("routine") != nullptr) {
    routine = work_.catalog().Find<Routine>(static_cast<Oid>(node.Number("routine")));
    if (routine != nullptr) function = &routine->function;
  } else if (node.Find("cast") != nullptr && call.args.size() == 1) {
    function = FindCoercion(work_.registry(), work_.types(), call.args[0]->type, call.type,
                            CastContext::kExplicit)
                   .value_or(Coercion())
                   .function;
  } else if (node.Find("name byte") != nullptr) {
    function = &Builtins().name_byte;
  } else if (node.Find("json form") != nullptr) {
    function = FindJsonFormFunction(node.Text("json form"), node.Find("stable") == nullptr);
  } else {
    return;
  }
  const auto types = ReadAs<std::vector<Oid>>(node, "argument types");
  if (function == nullptr || types.size() != call.args.size()) throw DamagedTree();
  for (size_t i = 0; i < types.size(); ++i) {
    if (call.args[i] != nullptr) continue;
    if (routine == nullptr) throw DamagedTree();
    call.args[i] = parts_.coercer.Coerce(parts_.calls.RoutineDefault(*routine, i), types[i]);
  }
  work_.SetFunction(call, *function, types);
  auto* site = work_.New<CallSite>(*call.site);
  const Override inside(node_, &node);
  (*this)("result type", site->result_type);
  (*this)("result typmod", site->result_typmod, kNoTypmod);
  site->variadic_array = node.Number("variadic array") != 0;
  if (routine != nullptr) {
    parts_.demands.AddDemand({routine, 0, privilege::kExecute});
    if (call.details != nullptr) site->result_columns = call.details->columns;
    if (routine->is_aggregate()) site->steps = parts_.calls.BindAggregateSteps(*routine, *site);
  }
  call.site = site;
}

// Its type may have gained, lost or changed fields.
void TreeReader::FollowFields(Expr& row) {
  const std::vector<Field>& fields = work_.TypeOf(row.type).fields;
  row.args.resize(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    const Field& field = fields[i];
    Expr*& value = row.args[i];
    if (value == nullptr || field.type == oid::kNone) {
      value = work_.Constant(field.type != oid::kNone ? field.type : oid::kInt4, Value::Null());
    } else if (value->type != field.type) {
      value = parts_.coercer.CoerceToColumn(value, {field.type, field.typmod}, field.name);
    }
    row.names.push_back(work_.Copy(field.name));
  }
}

void TreeReader::FollowField(Expr& field) {
  const std::optional<std::vector<Field>> fields = parts_.columns.FieldsOf(field.args[0]);
  if (!fields) return;
  // A record that is a whole row has no place for a dropped column, and makes one for a new one.
  const auto named = std::ranges::find(*fields, field.name, &Field::name);
  const bool has_moved =
      field.index >= std::ssize(*fields) || (*fields)[field.index].name != field.name;
  if (field.args[0]->type == oid::kRecord && has_moved && named != fields->end())
    field.index = static_cast<int>(named - fields->begin());
  RequireType(work_, field.name,
              field.index < std::ssize(*fields) ? (*fields)[field.index].type : oid::kNone,
              field.type);
  field.name = work_.Copy((*fields)[field.index].name);
}

}  // namespace throngdb::binder::stored
