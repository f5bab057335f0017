#include "commands/types/types.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "commands/objects/extensions.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/tables/columns.h"
#include "commands/tables/table_data.h"
#include "commands/types/type_uses.h"
#include "executor/row_evaluator.h"

namespace throngdb::ddl {
namespace {

using Action = ast::AlterAction::Type;

// Rows store a label's value, so it never changes. A label added between two others takes the value
// halfway, which one gap allows 40 times over.
constexpr int64_t kLabelGap = int64_t{1} << 40;
constexpr int64_t kLargestLabelValue = int64_t{1} << 61;

UserType DraftType(CommandContext& session, const ast::QualifiedName& name, UserTypeKind kind) {
  UserType type;
  type.type_kind = kind;
  type.name = name.name;
  type.owner = session.current_role();
  type.schema = CreationSchema(session, name);
  ClaimTypeName(session, type.schema, type.name);
  return type;
}

void CheckLabel(std::string_view label) {
  if (label.size() <= kMaxNameBytes) return;
  throw Error(sqlstate::kInvalidName, "invalid enum label \"{}\"", label)
      .Detail(fmt::format("Labels must be {} bytes or less.", kMaxNameBytes));
}

bool HasLabel(const UserType& type, std::string_view label) {
  return std::ranges::find(type.labels, label, &EnumMember::label) != type.labels.end();
}

size_t PlaceOf(const UserType& type, std::string_view label) {
  const auto found = std::ranges::find(type.labels, label, &EnumMember::label);
  if (found != type.labels.end()) return found - type.labels.begin();
  throw Error(sqlstate::kInvalidParameterValue, "\"{}\" is not an existing enum label", label);
}

// How many labels from `next` on were each added between the one after it and `other`.
template <typename Iterator>
int64_t LengthOfRun(Iterator next, const Iterator& end, const EnumMember& other) {
  int64_t length = 0;
  for (Oid newer = UINT32_MAX; next != end && next->oid > other.oid && next->oid < newer; ++next) {
    newer = next->oid;
    ++length;
  }
  return length;
}

// Halving would use up the room after 40 labels in one place, such as before a last one that stands
// for "other". So the steps of such a run grow shorter, and it can go on for a million.
int64_t ValueBetween(const std::vector<EnumMember>& labels, size_t place) {
  const auto above = labels.begin() + static_cast<ptrdiff_t>(place);
  const auto below = std::make_reverse_iterator(above);
  const int64_t room = above->value - below->value;
  if (below->oid > above->oid)
    return below->value + room / std::max<int64_t>(2, LengthOfRun(below, labels.rend(), *above));
  return above->value - room / std::max<int64_t>(2, LengthOfRun(above, labels.end(), *below));
}

void InsertLabel(CommandContext& session, UserType& type, size_t place, std::string_view label) {
  std::vector<EnumMember>& labels = type.labels;
  EnumMember member{session.catalog_session().catalog().AllocateOid(), std::string(label), 0, 1};
  if (place > 0 && place < labels.size()) {
    member.value = ValueBetween(labels, place);
    member.order = (labels[place - 1].order + labels[place].order) / 2;
  } else if (!labels.empty()) {
    const int direction = place == 0 ? -1 : 1;
    const EnumMember& end = place == 0 ? labels.front() : labels.back();
    member.value = end.value + direction * kLabelGap;
    member.order = end.order + static_cast<float>(direction);
  }
  const bool collides =
      place > 0 && place < labels.size() &&
      (member.value == labels[place - 1].value || member.value == labels[place].value);
  if (collides || std::abs(member.value) > kLargestLabelValue) {
    throw Error(sqlstate::kProgramLimitExceeded,
                "no room for another label at this place in enum {}", type.name);
  }
  labels.insert(labels.begin() + static_cast<ptrdiff_t>(place), std::move(member));
  if (std::ranges::adjacent_find(labels, {}, &EnumMember::order) == labels.end()) return;
  for (size_t i = 0; i < labels.size(); ++i) labels[i].order = static_cast<float>(i + 1);
}

void SetDomainDefault(CommandContext& session, UserType& domain, const ast::Expr* expression) {
  domain.default_value = {};
  if (expression == nullptr) return;
  BoundExpression bound =
      BindExpression(session, *expression, DomainScope(domain, ExpressionUse::kDefault));
  if (!bound.is_null) domain.default_value = std::move(bound.sql);
}

const Constraint* FindConstraint(const UserType& domain, std::string_view name) {
  for (const auto& constraint : domain.constraints) {
    if (constraint->name == name) return constraint.get();
  }
  return nullptr;
}

const Constraint& AddDomainConstraint(CommandContext& session, Oid oid,
                                      const ast::Constraint& clause) {
  const auto& domain = session.catalog().Get<UserType>(oid);
  RequireFreeConstraintName(domain, clause.name);
  Constraint check;
  check.schema = domain.schema;
  check.domain = oid;
  check.name = clause.name;
  const bool is_not_null = clause.type == ast::Constraint::Type::kNotNull;
  if (is_not_null) check.type = ConstraintKind::kNotNull;
  if (check.name.empty()) {
    check.name = ChooseConstraintName(session, domain.schema, domain.name, {},
                                      is_not_null ? "not_null" : "check");
  }
  if (!is_not_null)
    check.check =
        BindExpression(session, *clause.check, DomainScope(domain, ExpressionUse::kCheck)).sql;
  check.validated = !clause.not_valid;
  return session.catalog_session().Create(std::move(check));
}

bool IsDomainOver(const CatalogView& catalog, Oid type, Oid domain) {
  while (type != 0 && type != domain) type = catalog.TypeOf(type).base;
  return type == domain;
}

// Throws `state` at the first stored value of the domain that `accepts` refuses.
void VerifyStoredValues(CommandContext& session, const UserType& domain, SqlState state,
                        std::string_view fault, FunctionRef<bool(Value)> accepts) {
  for (const ObjectRef& use : StoredUsesOf(session, domain.oid)) {
    const Object* locked = session.catalog_session().LockObject(use.oid, TableLockMode::kShare);
    if (locked == nullptr) continue;
    const Table& table = *locked->As<Table>();
    const Column& column = table.columns[use.attnum - 1];
    if (column.dropped) continue;
    if (!IsDomainOver(session.catalog(), column.type, domain.oid)) {
      throw Error(sqlstate::kFeatureNotSupported,
                  R"(cannot alter type "{}" because column "{}.{}" uses it)", domain.name,
                  table.name, column.name);
    }
    ScanRows(session, table, {}, [&](RowId, std::span<const Value> row) {
      if (accepts(row[use.attnum - 1])) return;
      throw Error(state, R"(column "{}" of table "{}" contains {})", column.name, table.name, fault)
          .OnTable(session.catalog().SchemaName(table), table.name)
          .OnColumn(column.name);
    });
  }
}

void VerifyDomainCheck(CommandContext& session, const UserType& domain, const Constraint& check) {
  RowEvaluator condition(
      session, PlanExpression(session, check.check, DomainScope(domain, ExpressionUse::kCheck)));
  VerifyStoredValues(session, domain, sqlstate::kCheckViolation,
                     "values that violate the new constraint", [&](Value value) {
                       condition.SetRow({&value, 1});
                       const Value holds = condition.Evaluate();
                       return holds.is_null() || holds.AsBool();
                     });
}

void SetDomainNotNull(CommandContext& session, const UserType& domain, bool not_null) {
  if (not_null) {
    VerifyStoredValues(session, domain, sqlstate::kNotNullViolation, "null values",
                       [](Value value) { return !value.is_null(); });
  }
  CatalogSession& catalog = session.catalog_session();
  for (const auto& constraint : domain.constraints) {
    if (!not_null && constraint->type == ConstraintKind::kNotNull) catalog.Drop(constraint->oid);
  }
  catalog.Alter<UserType>(domain.oid, [&](UserType& edited) { edited.not_null = not_null; });
}

}  // namespace

const UserType& AddType(CommandContext& session, UserType type) {
  CatalogSession& catalog = session.catalog_session();
  if (type.oid == 0) type.oid = catalog.catalog().AllocateOid();
  UserType array;
  array.type_kind = UserTypeKind::kArray;
  array.oid = catalog.catalog().AllocateOid();
  array.schema = type.schema;
  array.owner = type.owner;
  array.element = type.oid;
  array.name = ChooseArrayTypeName(session, type.schema, type.name);
  type.array_type = array.oid;
  const UserType& added = catalog.Create(std::move(type));
  catalog.Create(std::move(array));
  return added;
}

void CreateEnum(CommandContext& session, const ast::CreateEnum& statement) {
  UserType type = DraftType(session, statement.name, UserTypeKind::kEnum);
  std::set<std::string_view> seen;
  for (const std::string_view label : statement.labels) {
    CheckLabel(label);
    if (!seen.insert(label).second) {
      throw Error(sqlstate::kUniqueViolation, "enum label \"{}\" is given more than once", label);
    }
    const auto place = static_cast<int64_t>(type.labels.size());
    type.labels.push_back({session.catalog_session().catalog().AllocateOid(), std::string(label),
                           place * kLabelGap, static_cast<float>(place + 1)});
  }
  AddType(session, std::move(type));
}

void AlterEnum(CommandContext& session, const ast::AlterEnum& statement) {
  const bool renames = statement.old_label.has_value();
  const auto& type =
      *OpenObject(session, ast::ObjectType::kType, statement.name,
                  renames ? TableLockMode::kAccessExclusive : TableLockMode::kExclusive)
           .As<UserType>();
  if (type.type_kind != UserTypeKind::kEnum) {
    throw Error(sqlstate::kWrongObjectType, "{} is not an enum", TypeName(session, type.oid));
  }
  CheckLabel(statement.label);
  const size_t renamed = renames ? PlaceOf(type, *statement.old_label) : 0;
  if (HasLabel(type, statement.label)) {
    return SkipOrThrow(
        session, statement.if_not_exists,
        Error(sqlstate::kDuplicateObject, "enum label \"{}\" already exists", statement.label));
  }
  if (renames) {
    session.catalog_session().Alter<UserType>(
        type.oid, [&](UserType& edited) { edited.labels[renamed].label = statement.label; });
    return;
  }
  size_t place = type.labels.size();
  if (statement.neighbor.has_value()) {
    place = PlaceOf(type, *statement.neighbor) + (statement.after ? 1 : 0);
  }
  session.catalog_session().Alter<UserType>(
      type.oid, [&](UserType& edited) { InsertLabel(session, edited, place, statement.label); });
}

void CreateComposite(CommandContext& session, const ast::CreateComposite& statement) {
  CatalogSession& catalog = session.catalog_session();
  UserType type = DraftType(session, statement.name, UserTypeKind::kComposite);
  ClaimRelationName(session, type.schema, type.name);
  Table relation;
  relation.relation_kind = RelationKind::kCompositeType;
  relation.replica_identity = 'n';
  relation.name = type.name;
  relation.schema = type.schema;
  relation.owner = type.owner;
  for (const ast::TypedColumn& attribute : statement.attributes) {
    relation.columns.push_back(
        MakeColumn(session, attribute.name, attribute.type, attribute.collation));
  }
  CheckColumnNames(relation.columns, /*stored=*/false);
  relation.oid = catalog.catalog().AllocateOid();
  type.relation = relation.oid;
  relation.row_type = AddType(session, std::move(type)).oid;
  catalog.Create(std::move(relation));
}

void CreateDomain(CommandContext& session, const ast::CreateDomain& statement) {
  UserType domain = DraftType(session, statement.name, UserTypeKind::kDomain);
  const SlotType base = ResolveTypeName(session, statement.base);
  if (session.catalog().TypeOf(base.type).kind == TypeKind::kPseudo) {
    throw Error(sqlstate::kDatatypeMismatch, "\"{}\" is not a valid base type for a domain",
                Written(statement.base.name));
  }
  RequireUsageOfType(session, base.type);
  domain.base = base.type;
  domain.base_typmod = base.typmod;
  domain.collation = CollationFor(session, base.type, statement.collation);
  domain.not_null = statement.not_null;
  if (statement.default_value != nullptr) {
    SetDomainDefault(session, domain, statement.default_value);
  } else if (const auto* inherited = session.catalog().Find<UserType>(base.type)) {
    domain.default_value = inherited->default_value;
  }
  const Oid oid = AddType(session, std::move(domain)).oid;
  for (const ast::Constraint& check : statement.checks) AddDomainConstraint(session, oid, check);
}

void AlterDomain(CommandContext& session, const ast::AlterDomain& statement) {
  CatalogSession& catalog = session.catalog_session();
  const auto& domain = *OpenObject(session, ast::ObjectType::kDomain, statement.name,
                                   TableLockMode::kAccessExclusive)
                            .As<UserType>();
  const ast::AlterAction& action = statement.action;
  switch (action.type) {
    case Action::kSetDefault:
    case Action::kDropDefault:
      catalog.Alter<UserType>(
          domain.oid, [&](UserType& edited) { SetDomainDefault(session, edited, action.expr); });
      return;
    case Action::kSetNotNull:
    case Action::kDropNotNull:
      return SetDomainNotNull(session, domain, action.type == Action::kSetNotNull);
    case Action::kAddConstraint: {
      if (action.constraint->type == ast::Constraint::Type::kNotNull) {
        if (domain.not_null) return;
        SetDomainNotNull(session, domain, true);
        AddDomainConstraint(session, domain.oid, *action.constraint);
        return;
      }
      const Constraint& check = AddDomainConstraint(session, domain.oid, *action.constraint);
      if (check.validated) VerifyDomainCheck(session, domain, check);
      return;
    }
    case Action::kValidateConstraint:
      catalog.Alter<Constraint>(ConstraintOf(domain, action.name).oid, [&](Constraint& check) {
        if (check.type == ConstraintKind::kCheck) VerifyDomainCheck(session, domain, check);
        check.validated = true;
      });
      return;
    case Action::kDropConstraint:
      if (action.if_exists && FindConstraint(domain, action.name) == nullptr) {
        Notice(session, fmt::format(R"(constraint "{}" of domain "{}" does not exist, skipping)",
                                    action.name, domain.name));
      } else if (ConstraintOf(domain, action.name).type == ConstraintKind::kNotNull) {
        SetDomainNotNull(session, domain, false);
      } else {
        catalog.Drop(ConstraintOf(domain, action.name).oid);
      }
      return;
    default:
      throw Unsupported("this form of ALTER DOMAIN");
  }
}

const Table& AddRelationWithRowType(CommandContext& session, Table relation) {
  CatalogSession& catalog = session.catalog_session();
  ClaimTypeName(session, relation.schema, relation.name);
  relation.oid = catalog.catalog().AllocateOid();
  relation.row_type = catalog.catalog().AllocateOid();
  const Table& added = catalog.Create(std::move(relation));
  UserType type;
  type.type_kind = UserTypeKind::kComposite;
  type.oid = added.row_type;
  type.name = added.name;
  type.schema = added.schema;
  type.owner = added.owner;
  type.relation = added.oid;
  type.is_row_type = true;
  AddType(session, std::move(type));
  return added;
}

ExpressionScope DomainScope(const UserType& domain, ExpressionUse use) {
  return {use, nullptr, domain.base, domain.base_typmod, domain.name};
}

const Constraint& ConstraintOf(const UserType& domain, std::string_view name) {
  if (const Constraint* constraint = FindConstraint(domain, name)) return *constraint;
  throw Error(sqlstate::kUndefinedObject, R"(constraint "{}" of domain "{}" does not exist)", name,
              domain.name);
}

void RequireFreeConstraintName(const UserType& domain, std::string_view name) {
  if (FindConstraint(domain, name) == nullptr) return;
  throw Error(sqlstate::kDuplicateObject, R"(constraint "{}" for domain "{}" already exists)", name,
              domain.name);
}

const UserType& OpenAlteredType(CommandContext& session, const ast::ObjectName& name) {
  const auto& type =
      *OpenObject(session, name.type, name.name, TableLockMode::kAccessExclusive).As<UserType>();
  RequireNoExtension(session, type);
  if (type.is_row_type) {
    throw Error(sqlstate::kWrongObjectType, "{} is a table's row type", TypeName(session, type.oid))
        .Hint("Use ALTER TABLE instead.");
  }
  if (type.type_kind == UserTypeKind::kArray) {
    throw Error(sqlstate::kWrongObjectType, "cannot alter array type {}",
                TypeName(session, type.oid));
  }
  return type;
}

}  // namespace throngdb::ddl
