// Names, plain constants, and the small phrases that many statements share.
#pragma once

#include <string_view>

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

inline constexpr uint8_t kAsUnreservedWord = kAsColumn | kAsFunction;

std::string_view ParseName(Parser& p);
ast::Names ParseColumnList(Parser& p);  // (a, b)
ast::Names ParseOptionalColumnList(Parser& p);

// a.b.c, of any length. `uses` says what may stand first.
ast::Names ParseDottedName(Parser& p, uint8_t uses = kAsColumn);
std::string_view JoinWithDots(Parser& p, ast::Names parts);
ast::QualifiedName Qualify(Parser& p, ast::Names parts, int offset = -1);
ast::QualifiedName BuiltInName(std::string_view name, int offset);

// These three differ in what is an error when. Only a relation's name has an offset.
ast::QualifiedName ParseObjectName(Parser& p);
ast::QualifiedName ParseRelationName(Parser& p);
ast::QualifiedName ParseFunctionName(Parser& p);
// With ONLY or *.
ast::QualifiedName ParseRelation(Parser& p);
// Has no name without COLLATE.
ast::QualifiedName ParseOptionalCollation(Parser& p);

bool AtOperator(Parser& p);
// + or schema.+
ast::Names ParseDottedOperator(Parser& p);
// + or OPERATOR(schema.+)
ast::QualifiedName ParseOperator(Parser& p);

ast::RoleName ParseRole(Parser& p);
ast::List<ast::RoleName> ParseRoles(Parser& p);
// One that is given by its own name.
std::string_view ParseNamedRole(Parser& p);

std::string_view ParseString(Parser& p);
std::string_view ParseWordOrString(Parser& p);
// Also TRUE, FALSE and ON.
bool AtSettingWord(Parser& p);
std::string_view ParseSettingWord(Parser& p);

bool AtSignedNumber(Parser& p);
std::string_view ParseSignedNumber(Parser& p);  // In base 10.
int32_t ParseSignedInteger(Parser& p);

bool ParseIfExists(Parser& p);
bool ParseIfNotExists(Parser& p);
bool ParseCascade(Parser& p);  // [CASCADE | RESTRICT]

}  // namespace throngdb::grammar
