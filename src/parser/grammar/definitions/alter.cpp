#include "parser/grammar/definitions/alter.h"

#include "parser/grammar/administration/extensibility.h"
#include "parser/grammar/administration/foreign_data.h"
#include "parser/grammar/administration/privileges.h"
#include "parser/grammar/administration/replication.h"
#include "parser/grammar/administration/roles.h"
#include "parser/grammar/definitions/alter_table.h"
#include "parser/grammar/definitions/objects.h"
#include "parser/grammar/definitions/routines.h"
#include "parser/grammar/definitions/row_rules.h"
#include "parser/grammar/definitions/sequences.h"
#include "parser/grammar/definitions/user_types.h"
#include "parser/grammar/expressions/containers.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"
#include "parser/grammar/sessions/settings.h"

namespace throngdb::grammar {
namespace {

// RENAME TO, OWNER TO, SET SCHEMA or DEPENDS ON EXTENSION, as far as the kind has them.
const ast::Statement* ParseCommonAlteration(Parser& p, uint16_t uses, const ast::ObjectName& object,
                                            bool if_exists = false) {
  if ((uses & kRenamed) != 0 && p.Accept("rename")) return &ParseRenameTo(p, object, object.type);
  if ((uses & kOwned) != 0 && p.AcceptPhrase({"owner", "to"})) {
    auto& alter = p.New<ast::AlterOwner>();
    alter.object = object;
    alter.owner = ParseRole(p);
    return &alter;
  }
  if ((uses & kMoved) != 0 && p.AcceptPhrase({"set", "schema"})) {
    auto& alter = p.New<ast::AlterSchema>();
    alter.object = object;
    alter.schema = p.TakeName();
    alter.if_exists = if_exists;
    return &alter;
  }
  if ((uses & kDependent) == 0 || if_exists) p.Fail();
  p.Accept("no");
  p.ExpectPhrase({"depends", "on", "extension"});
  p.TakeName();
  return p.RefuseStatement("DEPENDS ON EXTENSION");
}

const ast::Statement* SkipMoveAll(Parser& p) {
  p.ExpectPhrase({"all", "in", "tablespace"});
  p.TakeName();
  if (p.AcceptPhrase({"owned", "by"})) ParseRoles(p);
  p.ExpectPhrase({"set", "tablespace"});
  p.TakeName();
  p.Accept("nowait");
  return p.RefuseStatement("ALL IN TABLESPACE");
}

// After RENAME.
ast::Rename& ParseRenameInRelation(Parser& p, const ObjectKind& kind, ast::ObjectName object) {
  using enum ast::ObjectType;
  if (kind.words == "table" && p.Accept("constraint")) {
    object = {kTableConstraint, object.name, p.TakeName()};
  } else if (kind.type != kIndex && kind.type != kSequence && !p.At("to")) {
    p.Accept("column");
    object = {kColumn, object.name, p.TakeName()};
  }
  return ParseRenameTo(p, object, kind.type);
}

const ast::Statement* ParseAlterRelation(Parser& p, const ObjectKind& kind) {
  using enum ast::ObjectType;
  const bool is_table = kind.words == "table";
  if (p.At("all") && (is_table || kind.type == kIndex || kind.type == kMaterializedView))
    return SkipMoveAll(p);
  RequireSupported(p, kind);
  const bool if_exists = ParseIfExists(p);
  const ast::ObjectName object{kind.type,
                               kind.type == kTable ? ParseRelation(p) : ParseRelationName(p)};
  if (p.Accept("rename")) {
    ast::Rename& rename = ParseRenameInRelation(p, kind, object);
    rename.if_exists = if_exists;
    return &rename;
  }
  const bool depends = p.At("depends") || p.At("no", "depends");
  if (((kind.uses & kMoved) != 0 && p.At("set", "schema")) ||
      ((kind.uses & kDependent) != 0 && depends && !if_exists))
    return ParseCommonAlteration(p, kind.uses, object, if_exists);
  if (kind.type == kSequence && AtSequenceOption(p)) {
    auto& alter = p.New<ast::AlterSequence>();
    alter.name = object.name;
    alter.if_exists = if_exists;
    alter.options = ParseSequenceOptions(p);
    return &alter;
  }
  auto& alter = p.New<ast::AlterTable>();
  alter.object_type = kind.type;
  alter.name = object.name;
  alter.if_exists = if_exists;
  if (is_table ? p.AtAny({"attach", "detach"})
               : kind.type == kIndex && !if_exists && p.At("attach")) {
    p.Append(alter.actions, ParsePartitionAction(p, kind.type == kIndex));
  } else {
    alter.actions = p.CommaList([&](Parser& in) { return ParseAlterAction(in, object.name.name); });
  }
  return &alter;
}

bool SkipAlterCollation(Parser& p) { return p.AcceptPhrase({"refresh", "version"}); }

bool SkipAlterTablespace(Parser& p) {
  return p.AcceptAny({"set", "reset"}) && !ParseStorageOptions(p).empty();
}

bool SkipAlterExtension(Parser& p) {
  if (p.Accept("update")) {
    while (p.Accept("to")) ParseWordOrString(p);
    return true;
  }
  if (!p.AcceptAny({"add", "drop"})) return false;
  ParseObject(p, ParseObjectKind(p, kInExtensions));
  return true;
}

bool SkipAlterStatistics(Parser& p) {
  if (!p.Accept("set", "statistics")) return false;
  if (!p.Accept("default")) ParseSignedInteger(p);
  return true;
}

// What only one kind of object takes, and is not supported. `skip` is false if that is not next.
struct UnsupportedAlteration {
  std::string_view kind;
  bool (*skip)(Parser&);
  std::string_view feature;
};

constexpr UnsupportedAlteration kUnsupportedAlterations[] = {
    {"collation", SkipAlterCollation, "ALTER COLLATION"},
    {"event trigger", SkipAlterEventTrigger, "ALTER EVENT TRIGGER"},
    {"extension", SkipAlterExtension, "ALTER EXTENSION"},
    {"foreign data wrapper", SkipAlterForeignDataWrapper, "ALTER FOREIGN DATA WRAPPER"},
    {"operator", SkipAlterOperator, "ALTER OPERATOR"},
    {"operator family", SkipAlterOperatorFamily, "ALTER OPERATOR FAMILY"},
    {"policy", SkipAlterPolicy, "ALTER POLICY"},
    {"publication", SkipAlterPublication, "ALTER PUBLICATION"},
    {"server", SkipAlterServer, "ALTER SERVER"},
    {"statistics", SkipAlterStatistics, "ALTER STATISTICS"},
    {"subscription", SkipAlterSubscription, "ALTER SUBSCRIPTION"},
    {"tablespace", SkipAlterTablespace, "a tablespace option"},
    {"text search configuration", SkipAlterTextSearchConfiguration,
     "ALTER TEXT SEARCH CONFIGURATION"},
    {"text search dictionary", SkipAlterTextSearchDictionary, "ALTER TEXT SEARCH DICTIONARY"},
};

// Unlike DROP, ALTER takes no SQL name of a type, and gives a table's name an offset.
ast::ObjectName ParseAlteredObject(Parser& p, const ObjectKind& kind) {
  if (kind.naming == Naming::kType) return {kind.type, ParseObjectName(p)};
  if (kind.naming != Naming::kOnTable) return ParseObject(p, kind);
  const std::string_view member = p.TakeName();
  p.Expect("on");
  return {kind.type, ParseRelationName(p), member};
}

const ast::Statement* ParseAlterObject(Parser& p, const ObjectKind& kind) {
  using enum ast::ObjectType;
  // IF EXISTS goes with one alteration of each of these.
  const bool if_exists = (kind.words == "policy" || kind.words == "statistics") && ParseIfExists(p);
  const int offset = p.offset();
  const ast::ObjectName object = ParseAlteredObject(p, kind);
  if (if_exists && !(kind.words == "policy" ? p.At("rename") : p.At("set", "statistics"))) {
    if (kind.words == "statistics") p.Accept("set");
    p.Fail();
  }
  const ast::Statement* own = nullptr;
  if (kind.type == kType) own = ParseAlterType(p, object.name, offset);
  if (kind.type == kDomain) own = ParseAlterDomain(p, object.name);
  if (kind.type == kDatabase) own = ParseAlterDatabase(p, object.name.name);
  if (kind.naming == Naming::kRoutine) own = ParseAlterRoutine(p, object);
  if (own != nullptr) return own;
  for (const UnsupportedAlteration& alteration : kUnsupportedAlterations) {
    if (alteration.kind == kind.words && alteration.skip(p))
      return p.RefuseStatement(alteration.feature);
  }
  RequireSupported(p, kind);
  return ParseCommonAlteration(p, kind.uses, object);
}

}  // namespace

const ast::Statement* ParseAlter(Parser& p) {
  using enum ast::ObjectType;
  if (AtUserMapping(p)) return SkipAlterUserMapping(p);
  if (p.AtAny({"role", "user", "group"})) return ParseAlterRole(p);
  if (p.AcceptPhrase({"default", "privileges"})) return ParseAlterDefaultPrivileges(p);
  if (p.Accept("system")) {
    SkipAlterSystem(p);
    return p.Placeholder();
  }
  const ObjectKind& kind = ParseObjectKind(p, kRenamed | kOwned | kMoved);
  const bool is_relation =
      kind.lacking == nullptr ? kind.type <= kSequence : kind.words == "foreign table";
  return is_relation ? ParseAlterRelation(p, kind) : ParseAlterObject(p, kind);
}

}  // namespace throngdb::grammar
