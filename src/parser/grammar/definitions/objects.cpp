#include "parser/grammar/definitions/objects.h"

#include <algorithm>
#include <string>

#include "parser/grammar/administration/foreign_data.h"
#include "parser/grammar/administration/roles.h"
#include "parser/grammar/definitions/signatures.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"

namespace throngdb::grammar {
namespace {

using Object = ast::ObjectType;

constexpr uint16_t kDescribed = kCommented | kInExtensions;
constexpr uint16_t kListed = kDropped | kDroppedInLists | kDescribed;
constexpr uint16_t kUsual = kListed | kLabeled | kRenamed | kOwned;
constexpr uint16_t kInSchemas = kUsual | kMoved;
constexpr uint16_t kUnlabeled = kInSchemas & ~kLabeled;
constexpr uint16_t kOfTables = kDropped | kCommented | kRenamed;

constexpr ObjectKind kObjectKinds[] = {
    {"table", Naming::kDotted, kInSchemas, Object::kTable},
    {"index", Naming::kDotted, kUsual | kDependent, Object::kIndex},
    {"view", Naming::kDotted, kInSchemas, Object::kView},
    {"materialized view", Naming::kDotted, kInSchemas | kDependent, Object::kMaterializedView},
    {"sequence", Naming::kDotted, kInSchemas, Object::kSequence},
    {"type", Naming::kType, kInSchemas, Object::kType},
    {"domain", Naming::kType, kInSchemas, Object::kDomain},
    {"collation", Naming::kDotted, kInSchemas, Object::kCollation},
    {"function", Naming::kRoutine, kInSchemas | kDependent, Object::kFunction},
    {"procedure", Naming::kRoutine, kInSchemas | kDependent, Object::kProcedure},
    {"routine", Naming::kRoutine, kInSchemas | kDependent, Object::kRoutine},
    {"aggregate", Naming::kAggregate, kInSchemas, Object::kAggregate},
    {"trigger", Naming::kOnTable, kOfTables | kDependent, Object::kTrigger},
    {"schema", Naming::kPlain, kUsual, Object::kSchema},
    {"extension", Naming::kPlain, kListed | kLabeled | kMoved, Object::kExtension},
    {"database", Naming::kPlain, kUsual & ~kDroppedInLists, Object::kDatabase},
    {"tablespace", Naming::kPlain, kUsual & ~kDroppedInLists, Object::kTablespace},
    {"role", Naming::kPlain, kDescribed | kLabeled, Object::kRole},

    {"access method", Naming::kPlain, kListed | kLabeled, {}, "a user-defined access method"},
    {"cast", Naming::kCast, kDropped | kDescribed, {}, "a user-defined cast"},
    {"conversion", Naming::kDotted, kInSchemas, {}, "a user-defined conversion"},
    {"event trigger", Naming::kPlain, kUsual, {}, "an event trigger"},
    {"foreign data wrapper", Naming::kPlain, kUsual, {}, "a foreign-data wrapper"},
    {"foreign table", Naming::kDotted, kInSchemas, {}, "a foreign table"},
    {"language", Naming::kPlain, kUsual, {}, "a procedural language"},
    {"procedural language", Naming::kPlain, kUsual, {}, "a procedural language"},
    {"large object", Naming::kNumber, kCommented | kLabeled | kOwned, {}, "a large object"},
    {"operator", Naming::kOperator, kUnlabeled & ~kRenamed, {}, "a user-defined operator"},
    {"operator class",
     Naming::kWithMethod,
     kUnlabeled & ~kDroppedInLists,
     {},
     "a user-defined operator class"},
    {"operator family",
     Naming::kWithMethod,
     kUnlabeled & ~kDroppedInLists,
     {},
     "a user-defined operator family"},
    {"policy", Naming::kOnTable, kOfTables, {}, "row-level security"},
    {"publication", Naming::kPlain, kUsual, {}, "a publication"},
    {"rule", Naming::kOnTable, kOfTables, {}, "a rule"},
    {"server", Naming::kPlain, kUsual, {}, "a foreign server"},
    {"statistics", Naming::kDotted, kInSchemas, {}, "a statistics object"},
    {"subscription", Naming::kPlain, kUsual & ~kDroppedInLists, {}, "a subscription"},
    {"text search configuration", Naming::kDotted, kInSchemas, {}, "text search"},
    {"text search dictionary", Naming::kDotted, kInSchemas, {}, "text search"},
    {"text search parser", Naming::kDotted, kInSchemas & ~kOwned, {}, "text search"},
    {"text search template", Naming::kDotted, kInSchemas & ~kOwned, {}, "text search"},
    {"transform", Naming::kTransform, kDropped | kDescribed, {}, "a transform"},
};

// Whether the first whole words of `words` are `start`.
bool BeginsWithWords(std::string_view words, std::string_view start) {
  return words.starts_with(start) && (words.size() == start.size() || words[start.size()] == ' ');
}

ast::QualifiedName ParseNameOfType(Parser& p) {
  const ast::TypeName type = ParseType(p);
  if (type.array_dimensions > 0) p.Refuse("naming an array type here", type.name.offset);
  return type.name;
}

void SkipUnsupportedName(Parser& p, Naming naming) {
  if (naming == Naming::kOperator) {
    ParseDottedOperator(p);
    SkipOperandTypes(p);
  } else if (naming == Naming::kWithMethod) {
    ParseObjectName(p);
    p.Expect("using");
    p.TakeName();
  } else if (naming == Naming::kCast) {
    p.Expect("(");
    ParseType(p);
    p.Expect("as");
    ParseType(p);
    p.Expect(")");
  } else if (naming == Naming::kTransform) {
    p.Expect("for");
    ParseType(p);
    p.Expect("language");
    p.TakeName();
  } else {
    ParseSignedNumber(p);
  }
}

ast::ObjectName ParseCommentedConstraint(Parser& p) {
  const std::string_view name = p.TakeName();
  p.Expect("on");
  const bool of_domain = p.ThenName() && p.Accept("domain");
  return {of_domain ? Object::kDomainConstraint : Object::kTableConstraint, ParseObjectName(p),
          name};
}

ast::ObjectName ParseDescribedObject(Parser& p, ObjectUse use) {
  if (p.Accept("column")) return ToColumnName(p, ParseDottedName(p));
  if (use == kCommented && p.Accept("constraint")) return ParseCommentedConstraint(p);
  const ObjectKind& kind = ParseObjectKind(p, use);
  RequireSupported(p, kind);
  return ParseObject(p, kind);
}

std::string_view ParseDescription(Parser& p) {
  p.Expect("is");
  return p.Accept("null") ? std::string_view() : p.TakeString();
}

bool ParseForce(Parser& p) {
  if (!p.Accept("with") && !p.At("(")) return false;
  p.Expect("(");
  do {
    p.Expect("force");
  } while (p.Accept(","));
  p.Expect(")");
  return true;
}

}  // namespace

// Takes words for as long as they begin some kind.
const ObjectKind& ParseObjectKind(Parser& p, uint16_t uses) {
  const ObjectKind* complete = nullptr;
  for (std::string words; p.AtName(kAsLabel) && !p.At(Symbol::kIdentifier); words += ' ') {
    words += kSymbols.SpellingOf(p.Peek());
    // Of two kinds that begin alike, the shorter comes first.
    const auto* found = std::ranges::find_if(kObjectKinds, [&](const ObjectKind& kind) {
      return (kind.uses & uses) != 0 && BeginsWithWords(kind.words, words);
    });
    if (found == std::end(kObjectKinds) || (complete != nullptr && p.Then("."))) break;
    complete = found->words == words ? found : nullptr;
    p.Skip();
  }
  if (complete == nullptr) p.Fail();
  return *complete;
}

ast::ObjectName ParseObject(Parser& p, const ObjectKind& kind) {
  switch (kind.naming) {
    case Naming::kPlain:
      return {kind.type, {p.TakeName()}};
    case Naming::kDotted:
      return {kind.type, ParseObjectName(p)};
    case Naming::kType:
      return {kind.type, ParseNameOfType(p)};
    case Naming::kRoutine:
      return {kind.type, ParseRoutineName(p)};
    case Naming::kAggregate:
      return {kind.type, ParseAggregateName(p)};
    case Naming::kOnTable: {
      const std::string_view member = p.TakeName();
      p.Expect("on");
      return {kind.type, ParseObjectName(p), member};
    }
    default:
      SkipUnsupportedName(p, kind.naming);
      return {};
  }
}

void RequireSupported(Parser& p, const ObjectKind& kind) {
  if (kind.lacking != nullptr) p.Refuse(kind.lacking);
}

ast::ObjectName ToColumnName(Parser& p, ast::Names parts) {
  if (parts.size() > 1)
    return {Object::kColumn, Qualify(p, parts.first(parts.size() - 1)), parts.back()};
  p.Reject(SyntaxError("column name must be qualified"));
  return {};
}

ast::Rename& ParseRenameTo(Parser& p, const ast::ObjectName& object, ast::ObjectType altered) {
  auto& rename = p.New<ast::Rename>();
  rename.object = object;
  rename.altered = altered;
  p.Expect("to");
  rename.new_name = p.TakeName();
  return rename;
}

const ast::Statement* ParseDrop(Parser& p) {
  if (p.Accept("owned")) return ParseDropOwned(p);
  if (AtUserMapping(p)) return SkipDropUserMapping(p);
  if (p.AtAny({"role", "user", "group"})) return ParseDropRole(p);
  const ObjectKind& kind = ParseObjectKind(p, kDropped);
  if (kind.words == "subscription") p.Refuse("DROP SUBSCRIPTION");
  RequireSupported(p, kind);
  auto& drop = p.New<ast::Drop>();
  drop.type = kind.type;
  drop.concurrently = kind.type == Object::kIndex && p.Accept("concurrently");
  const bool has_no_name = kind.naming == Naming::kCast || kind.naming == Naming::kTransform;
  drop.if_exists = has_no_name ? p.AcceptPhrase({"if", "exists"}) : ParseIfExists(p);
  do {
    const ast::ObjectName object = ParseObject(p, kind);
    p.Append(drop.names, object.name);
    drop.member = object.member;
  } while ((kind.uses & kDroppedInLists) != 0 && p.Accept(","));
  if (kind.type == Object::kDatabase) {
    drop.force = ParseForce(p);
  } else if (kind.type != Object::kTablespace) {
    drop.cascade = ParseCascade(p);
  }
  return &drop;
}

const ast::Statement* ParseComment(Parser& p) {
  auto& comment = p.New<ast::Comment>();
  p.Expect("on");
  comment.object = ParseDescribedObject(p, kCommented);
  comment.text = ParseDescription(p);
  return &comment;
}

const ast::Statement* ParseSecurityLabel(Parser& p) {
  p.Refuse("SECURITY LABEL");
  p.Expect("label");
  if (p.Accept("for")) ParseWordOrString(p);
  p.Expect("on");
  ParseDescribedObject(p, kLabeled);
  ParseDescription(p);
  return p.Placeholder();
}

}  // namespace throngdb::grammar
