#include <string_view>

#include "parser/ast_ddl.h"
#include "parser/ast_routine.h"
#include "parser/ast_utility.h"
#include "parser/parser.h"
#include "parser/statement_traits.h"

namespace throngdb::inline parser_layer {
namespace {

struct ObjectTags {
  std::string_view alter;
  std::string_view drop;
};

ObjectTags TagsOf(ast::ObjectType type) {
  using enum ast::ObjectType;
  switch (type) {
    case kTable:
    case kColumn:
    case kTableConstraint:
      return {"ALTER TABLE", "DROP TABLE"};
    case kMaterializedView:
      return {"ALTER MATERIALIZED VIEW", "DROP MATERIALIZED VIEW"};
    case kFunction:
      return {"ALTER FUNCTION", "DROP FUNCTION"};
    case kProcedure:
      return {"ALTER PROCEDURE", "DROP PROCEDURE"};
    case kAggregate:
      return {"ALTER AGGREGATE", "DROP AGGREGATE"};
    case kRoutine:
      return {"ALTER ROUTINE", "DROP ROUTINE"};
    case kTrigger:
      return {"ALTER TRIGGER", "DROP TRIGGER"};
    case kIndex:
      return {"ALTER INDEX", "DROP INDEX"};
    case kView:
      return {"ALTER VIEW", "DROP VIEW"};
    case kSequence:
      return {"ALTER SEQUENCE", "DROP SEQUENCE"};
    case kType:
    case kAttribute:
      return {"ALTER TYPE", "DROP TYPE"};
    case kDomain:
    case kDomainConstraint:
      return {"ALTER DOMAIN", "DROP DOMAIN"};
    case kCollation:
      return {"ALTER COLLATION", "DROP COLLATION"};
    case kSchema:
      return {"ALTER SCHEMA", "DROP SCHEMA"};
    case kDatabase:
      return {"ALTER DATABASE", "DROP DATABASE"};
    case kTablespace:
      return {"ALTER TABLESPACE", "DROP TABLESPACE"};
    case kRole:
      return {"ALTER ROLE", "DROP ROLE"};
    case kExtension:
      return {"ALTER EXTENSION", "DROP EXTENSION"};
  }
  return {};
}

std::string_view TagOfKind(const ast::TransactionCommand& transaction) {
  using enum ast::TransactionCommand::Action;
  switch (transaction.action) {
    case kBegin:
      return "BEGIN";
    case kStart:
      return "START TRANSACTION";
    case kCommit:
      return "COMMIT";
    case kRollback:
    case kRollbackTo:
      return "ROLLBACK";
    case kSavepoint:
      return "SAVEPOINT";
    case kRelease:
      return "RELEASE";
  }
  return {};
}

std::string_view TagOfKind(const ast::Discard& discard) {
  using enum ast::Discard::What;
  if (discard.what == kAll) return "DISCARD ALL";
  if (discard.what == kPlans) return "DISCARD PLANS";
  return discard.what == kSequences ? "DISCARD SEQUENCES" : "DISCARD TEMP";
}

}  // namespace

std::string_view CommandTag(const ast::Statement& statement) {
  using enum ast::StatementKind;
  switch (statement.kind) {
    case kCreateTableAs:
      return statement.As<ast::CreateTableAs>().materialized ? "CREATE MATERIALIZED VIEW"
                                                             : "CREATE TABLE AS";
    case kCreateRoutine:
      return statement.As<ast::CreateRoutine>().is_procedure ? "CREATE PROCEDURE"
                                                             : "CREATE FUNCTION";
    case kAlterRoutine:
      return TagsOf(statement.As<ast::AlterRoutine>().routine.type).alter;
    case kAlterTable:
      return TagsOf(statement.As<ast::AlterTable>().object_type).alter;
    case kAlterOwner:
      return TagsOf(statement.As<ast::AlterOwner>().object.type).alter;
    case kDisposeOwned:
      return statement.As<ast::DisposeOwned>().new_owner.has_value() ? "REASSIGN OWNED"
                                                                     : "DROP OWNED";
    case kAlterSchema:
      return TagsOf(statement.As<ast::AlterSchema>().object.type).alter;
    case kRename:
      return TagsOf(statement.As<ast::Rename>().altered).alter;
    case kDrop:
      return TagsOf(statement.As<ast::Drop>().type).drop;
    case kAlterDefaultSetting:
      return statement.As<ast::AlterDefaultSetting>().is_alter_role ? "ALTER ROLE"
                                                                    : "ALTER DATABASE";
    case kGrant:
      return statement.As<ast::Grant>().revoke ? "REVOKE" : "GRANT";
    case kGrantRole:
      return statement.As<ast::GrantRole>().revoke ? "REVOKE ROLE" : "GRANT ROLE";
    case kTransaction:
      return TagOfKind(statement.As<ast::TransactionCommand>());
    case kSet:
      return statement.As<ast::Set>().action >= ast::Set::Action::kReset ? "RESET" : "SET";
    case kDiscard:
      return TagOfKind(statement.As<ast::Discard>());
    case kDeallocate:
      return statement.As<ast::Deallocate>().name.empty() ? "DEALLOCATE ALL" : "DEALLOCATE";
    case kFetch:
      return statement.As<ast::Fetch>().move ? "MOVE" : "FETCH";
    case kCloseCursor:
      return statement.As<ast::CloseCursor>().name.empty() ? "CLOSE CURSOR ALL" : "CLOSE CURSOR";
    case kVacuum:
      return statement.As<ast::Vacuum>().analyze_only ? "ANALYZE" : "VACUUM";
    default:
      return TraitsOf(statement).tag;
  }
}

}  // namespace throngdb::inline parser_layer
