#include "system/functions/privileges.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "system/functions/names.h"
#include "system/relation.h"
#include "system/row_list.h"
#include "system/values.h"
#include "types/arrays/array.h"

namespace throngdb::system {
namespace {

constexpr std::string_view kNames[] = {"INSERT",     "SELECT",  "UPDATE",  "DELETE", "TRUNCATE",
                                       "REFERENCES", "TRIGGER", "EXECUTE", "USAGE",  "CREATE",
                                       "TEMPORARY",  "CONNECT", "MAINTAIN"};
static_assert(std::size(kNames) == kPrivilegeCount);

std::string AclName(const CatalogView& catalog, Oid number) {
  if (number == kPublicRole) return {};
  const auto* role = catalog.Find<Role>(number);
  if (role == nullptr) return std::to_string(number);
  if (std::ranges::all_of(role->name,
                          [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }))
    return role->name;
  std::string quoted = "\"";
  for (const char c : role->name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// The reverse of AclName. It removes the name from `text`, and the separator after it.
Oid TakeAclName(const CatalogView& catalog, std::string_view& text) {
  std::string name;
  bool quoted = false;
  for (; !text.empty() && (quoted || text[0] != '='); text.remove_prefix(1)) {
    if (quoted && text.starts_with("\"\"")) {
      text.remove_prefix(1);
      name += '"';
    } else if (text[0] == '"') {
      quoted = !quoted;
    } else {
      name += text[0];
    }
  }
  if (!text.empty()) text.remove_prefix(1);
  if (name.empty()) return kPublicRole;
  if (const Role* role = catalog.FindRole(name)) return role->oid;
  throw Error(sqlstate::kUndefinedObject, "role \"{}\" does not exist", name);
}

Value AclDefault(const Call& call) {
  return AclArray(SessionOf(call).catalog(),
                  BuiltinAcl(static_cast<char>(call.Int(0)), call.Int(1)), call.arena());
}

RowSource* AclExplode(const Call& call) {
  const CatalogView& catalog = SessionOf(call).catalog();
  auto* rows = call.arena().New<RowList>();
  for (const Value item : ArrayView(call[0]).Elements(call.arena())) {
    if (item.is_null())
      throw Error(sqlstate::kNullValueNotAllowed, "ACL arrays must not contain null values");
    std::string_view text = item.AsBytes();
    const Oid grantee = TakeAclName(catalog, text);
    const std::string_view letters = text.substr(0, text.find('/'));
    text.remove_prefix(std::min(text.size(), letters.size() + 1));
    const Oid grantor = TakeAclName(catalog, text);
    for (int bit = 0; bit < kPrivilegeCount; ++bit) {
      const size_t at = letters.find(kPrivilegeLetters[bit]);
      if (at != std::string_view::npos)
        rows->Add({grantor, grantee, kNames[bit], letters.substr(at + 1).starts_with('*')});
    }
  }
  return rows;
}

struct WantedPrivilege {
  std::string name;
  std::string written;
  bool with_option = false;
};

std::vector<WantedPrivilege> SplitPrivileges(std::string_view list) {
  std::vector<WantedPrivilege> wanted(1);
  for (const char c : list) {
    if (c == ',') {
      wanted.emplace_back();
    } else if (c != ' ' || !wanted.back().name.empty()) {
      wanted.back().written += c;
      wanted.back().name += static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    }
  }
  for (WantedPrivilege& privilege : wanted) {
    privilege.name.erase(privilege.name.find_last_not_of(' ') + 1);
    privilege.written.resize(privilege.name.size());
    for (const std::string_view suffix : {" WITH GRANT OPTION", " WITH ADMIN OPTION"}) {
      if (!privilege.name.ends_with(suffix)) continue;
      privilege.name.resize(privilege.name.size() - suffix.size());
      privilege.with_option = true;
    }
    if (privilege.name == "TEMP") privilege.name = "TEMPORARY";
  }
  return wanted;
}

Error UnknownPrivilege(std::string_view name) {
  return Error(sqlstate::kInvalidParameterValue, "unrecognized privilege type: \"{}\"", name);
}

// The arguments of has_table_privilege and its kin: perhaps a role, the object, perhaps a column,
// and the privileges, of which any one will do.
class Inquiry {
 public:
  Inquiry(const Call& call, size_t arguments_without_role)
      : call_(call),
        session_(SessionOf(call)),
        first_(call.size() - arguments_without_role),
        access_(session_.catalog(), first_ == 0 ? session_.current_role() : RoleAt(0)) {}

  bool is_named() const { return call_[first_].is_bytes(); }
  std::string_view name() const { return call_.Bytes(first_); }
  Value column() const { return call_[first_ + 1]; }
  StatementContext& session() const { return session_; }
  const CatalogView& catalog() const { return session_.catalog(); }

  // `named` is what the name was found to mean. Null if there is nothing with the given oid.
  template <typename T>
  const T* Choose(const T* named, std::string_view kind, SqlState missing) const {
    if (!is_named()) return catalog().Find<T>(call_.Int(first_));
    if (named == nullptr) throw Error(missing, "{} \"{}\" does not exist", kind, name());
    return named;
  }

  const Object* Relation() const {
    if (is_named()) return &RelationNamed(session_, name());
    const Object* table = catalog().Find<Table>(call_.Int(first_));
    return table != nullptr ? table : catalog().Find<Index>(call_.Int(first_));
  }

  Oid Named(Oid reg_type) const {
    return is_named() ? session_.context().FindObject(reg_type, name()) : call_.Int(first_);
  }

  const Access& access() const { return access_; }

  Value Answer(const Object* object, char kind) const {
    return object != nullptr ? Answer(access_.Held(*object), access_.Grantable(*object), kind)
                             : Value();
  }
  // Everyone may use what is built in.
  Value AnswerForBuiltin(char kind) const {
    return Answer(~0U, access_.HasPowersOf(kBootstrapRole) ? ~0U : 0, kind);
  }
  Value Answer(uint32_t held, uint32_t grantable, char kind) const {
    bool granted = false;
    for (const WantedPrivilege& wanted : SplitPrivileges(call_.Bytes(call_.size() - 1))) {
      if (kind == 'r' && wanted.name == "RULE") continue;  // Obsolete, and nobody has it.
      const uint32_t bit = 1U << (std::ranges::find(kNames, wanted.name) - kNames);
      if ((bit & PossiblePrivileges(kind)) == 0) throw UnknownPrivilege(wanted.written);
      granted = granted || (bit & (wanted.with_option ? grantable : held)) != 0;
    }
    return Value::Bool(granted);
  }

  Value AnswerMembership() const {
    const Oid target = RoleAt(first_);
    bool granted = false;
    for (const WantedPrivilege& wanted : SplitPrivileges(call_.Bytes(call_.size() - 1))) {
      if (wanted.name != "MEMBER" && wanted.name != "USAGE" && wanted.name != "SET")
        throw UnknownPrivilege(wanted.written);
      granted |= wanted.with_option       ? IsAdminOf(catalog(), access_.role(), target)
                 : wanted.name == "USAGE" ? access_.HasPowersOf(target)
                 : wanted.name == "SET"   ? MayBecome(catalog(), access_.role(), target)
                                          : IsMemberOf(catalog(), access_.role(), target);
    }
    return Value::Bool(granted);
  }

 private:
  Oid RoleAt(size_t index) const {
    if (!call_[index].is_bytes()) return call_.Int(index);
    if (call_.Bytes(index) == "public") return kPublicRole;
    if (const Role* role = catalog().FindRole(call_.Bytes(index))) return role->oid;
    throw Error(sqlstate::kUndefinedObject, "role \"{}\" does not exist", call_.Bytes(index));
  }

  const Call& call_;
  StatementContext& session_;
  size_t first_;
  Access access_;
};

Value HasTablePrivilege(const Call& call) {
  const Inquiry inquiry(call, 2);
  return inquiry.Answer(inquiry.Relation(), 'r');
}

Value HasSequencePrivilege(const Call& call) {
  const Inquiry inquiry(call, 2);
  const Object* relation = inquiry.Relation();
  if (relation != nullptr && AclLetterOf(*relation) != 's') {
    throw Error(sqlstate::kWrongObjectType, "\"{}\" is not a sequence", relation->name);
  }
  return inquiry.Answer(relation, 's');
}

Value HasColumnPrivilege(const Inquiry& inquiry, bool of_any_column) {
  const Object* relation = inquiry.Relation();
  const Table* table = relation != nullptr ? relation->As<Table>() : nullptr;
  if (table == nullptr) return Value::Null();
  std::span<const Column> columns = table->columns;
  if (!of_any_column) {
    const Value column = inquiry.column();
    const int64_t position =
        column.is_bytes() ? table->FindColumn(column.AsBytes()) : column.AsInt() - 1;
    if (position < 0 && column.is_bytes()) {
      throw Error(sqlstate::kUndefinedColumn, R"(column "{}" of relation "{}" does not exist)",
                  column.AsBytes(), table->name);
    }
    if (position < 0 || position >= std::ssize(columns) || columns[position].dropped) return {};
    columns = columns.subspan(position, 1);
  }
  uint32_t held = inquiry.access().Held(*table);
  uint32_t grantable = inquiry.access().Grantable(*table);
  for (const Column& column : columns) {
    held |= inquiry.access().GivenBy(column.acl);
    grantable |= inquiry.access().GivenBy(column.acl, &AclItem::grantable);
  }
  return inquiry.Answer(held, grantable, 'c');
}

Value HasOneColumnPrivilege(const Call& call) {
  return HasColumnPrivilege(Inquiry(call, 3), false);
}
Value HasAnyColumnPrivilege(const Call& call) { return HasColumnPrivilege(Inquiry(call, 2), true); }

Value HasSchemaPrivilege(const Call& call) {
  const Inquiry inquiry(call, 2);
  const Schema* named = inquiry.is_named() ? inquiry.catalog().FindSchema(inquiry.name()) : nullptr;
  return inquiry.Answer(inquiry.Choose(named, "schema", sqlstate::kInvalidSchemaName), 'n');
}

Value HasDatabasePrivilege(const Call& call) {
  const Inquiry inquiry(call, 2);
  const Database* named =
      inquiry.is_named() ? inquiry.catalog().FindDatabase(inquiry.name()) : nullptr;
  return inquiry.Answer(inquiry.Choose(named, "database", sqlstate::kInvalidCatalogName), 'd');
}

Value HasTablespacePrivilege(const Call& call) {
  const Inquiry inquiry(call, 2);
  const Tablespace* named =
      inquiry.is_named() ? inquiry.catalog().FindTablespace(inquiry.name()) : nullptr;
  return inquiry.Answer(inquiry.Choose(named, "tablespace", sqlstate::kUndefinedObject), 't');
}

Value HasTypePrivilege(const Call& call) {
  const Inquiry inquiry(call, 2);
  const Oid type = inquiry.Named(oid::kRegtype);
  if (FindBuiltinType(type) == nullptr)
    return inquiry.Answer(inquiry.catalog().Find<UserType>(type), 'T');
  return inquiry.AnswerForBuiltin('T');
}

Value HasFunctionPrivilege(const Call& call) {
  const Inquiry inquiry(call, 2);
  const Oid function = inquiry.Named(oid::kRegprocedure);
  if (const auto* routine = inquiry.catalog().Find<Routine>(function))
    return inquiry.Answer(routine, 'f');
  if (inquiry.session().context().ObjectName(oid::kRegproc, function).empty()) return {};
  return inquiry.AnswerForBuiltin('f');
}

Value HasRole(const Call& call) { return Inquiry(call, 2).AnswerMembership(); }

Value GetUserById(const Call& call) {
  return call.Copy(RoleName(SessionOf(call).catalog(), call.Int(0)));
}

constexpr FunctionEntry kPrivilegeFunctions[] = {
    {"acldefault(char, oid) _aclitem stable", AclDefault},
    {"aclexplode(_aclitem) table(grantor oid, grantee oid, privilege_type text, is_grantable bool) "
     "stable",
     AclExplode},
    {"pg_get_userbyid(oid) name stable", GetUserById},
    {"has_table_privilege(text|oid, text) bool stable", HasTablePrivilege},
    {"has_table_privilege(name|oid, text|oid, text) bool stable", HasTablePrivilege},
    {"has_sequence_privilege(text|oid, text) bool stable", HasSequencePrivilege},
    {"has_sequence_privilege(name|oid, text|oid, text) bool stable", HasSequencePrivilege},
    {"has_column_privilege(text|oid, text|int2, text) bool stable", HasOneColumnPrivilege},
    {"has_column_privilege(name|oid, text|oid, text|int2, text) bool stable",
     HasOneColumnPrivilege},
    {"has_any_column_privilege(text|oid, text) bool stable", HasAnyColumnPrivilege},
    {"has_any_column_privilege(name|oid, text|oid, text) bool stable", HasAnyColumnPrivilege},
    {"has_schema_privilege(text|oid, text) bool stable", HasSchemaPrivilege},
    {"has_schema_privilege(name|oid, text|oid, text) bool stable", HasSchemaPrivilege},
    {"has_database_privilege(text|oid, text) bool stable", HasDatabasePrivilege},
    {"has_database_privilege(name|oid, text|oid, text) bool stable", HasDatabasePrivilege},
    {"has_tablespace_privilege(text|oid, text) bool stable", HasTablespacePrivilege},
    {"has_tablespace_privilege(name|oid, text|oid, text) bool stable", HasTablespacePrivilege},
    {"has_type_privilege(text|oid, text) bool stable", HasTypePrivilege},
    {"has_type_privilege(name|oid, text|oid, text) bool stable", HasTypePrivilege},
    {"has_function_privilege(text|oid, text) bool stable", HasFunctionPrivilege},
    {"has_function_privilege(name|oid, text|oid, text) bool stable", HasFunctionPrivilege},
    {"pg_has_role(name|oid, text) bool stable", HasRole},
    {"pg_has_role(name|oid, name|oid, text) bool stable", HasRole},
};

}  // namespace

Value AclArray(const CatalogView& catalog, const Acl& acl, Arena& arena) {
  if (!acl) return Value::Null();
  std::vector<Value> elements;
  for (const AclItem& item : *acl) {
    std::string text = AclName(catalog, item.grantee) + '=';
    for (int bit = 0; bit < kPrivilegeCount; ++bit) {
      if ((item.privileges >> bit & 1) != 0) text += kPrivilegeLetters[bit];
      if ((item.grantable >> bit & 1) != 0) text += '*';
    }
    elements.push_back(Value::Bytes(arena.Copy(text + '/' + AclName(catalog, item.grantor))));
  }
  return MakeArray(BuiltinType(oid::kAclItem), elements, arena);
}

Value RelationAclArray(Scan& scan, const Acl& acl) {
  if (!acl || !scan.is_for_dump()) return AclArray(scan.catalog(), acl, scan.arena());
  std::vector<AclItem> items;
  for (const AclItem& item : *acl) {
    for (const uint32_t part : {~privilege::kMaintain, privilege::kMaintain}) {
      if ((item.privileges & part) != 0)
        items.push_back(
            {item.grantee, item.grantor, item.privileges & part, item.grantable & part});
    }
  }
  return AclArray(scan.catalog(), items, scan.arena());
}

std::string_view PrivilegeName(int bit) { return kNames[bit]; }

void RegisterPrivilegeFunctions(Registry& registry) { registry.Add(kPrivilegeFunctions); }

}  // namespace throngdb::system
