#pragma once

#include <string_view>

#include "base/override.h"
#include "binder/names/object_finder.h"
#include "binder/names/scope.h"
#include "binder/names/text_origin.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// The query levels that are open, and the FROM items that can be named in them.
class Scopes {
 public:
  // Makes a new query level the current one until the end of the block.
  class Level {
   public:
    Level(Scopes& scopes, Query* query)
        : scope{.parent = scopes.scope_, .query = query}, current_(scopes.scope_, &scope) {}
    Scope scope;

   private:
    Override<Scope*> current_;
  };

  Scopes(Workspace& work, const TextOrigin& origin, ObjectFinder& objects)
      : work_(work), origin_(origin), objects_(objects) {}

  Query* NewQuery(CommandKind command);
  int LevelOf(Slot slot) const;
  Expr* FindLocalColumn(Expr* expr);
  void AddNames(const Namespace& names);
  Source* FindSource(std::string_view schema, std::string_view name, int offset);
  Source& GetSource(ast::Names qualifier, int offset);
  Error MissingColumn(std::string_view table, std::string_view name, int offset);

  // Whether the name is that of RETURNING's OLD or NEW, where the statement does not declare it.
  bool IsImplicit(std::string_view name) const;
  // The slot that merge_action() reads here, or kNoSlot.
  Slot FindMergeAction() const;

  Scope& current() const { return *scope_; }
  int level() const { return scope_ != nullptr ? scope_->query->level : 0; }
  [[nodiscard]] Override<Scope*> ReturnTo(Scope& outer) { return {scope_, &outer}; }
  // How many subqueries in expressions enclose this place.
  int subquery_depth() const { return subquery_depth_; }
  [[nodiscard]] Override<int> AtSubqueryDepth(int depth) { return {subquery_depth_, depth}; }

 private:
  Workspace& work_;
  const TextOrigin& origin_;
  ObjectFinder& objects_;
  Scope* scope_ = nullptr;
  int subquery_depth_ = 0;
};

// Throws 42P10 if a LATERAL item names one that it may not.
void CheckLateralUse(const Scope& scope, const Visible& item, int offset);
// Throws 42712 if two FROM items would go by one name.
void CheckNameConflicts(const Namespace& earlier, const Namespace& later);

}  // namespace throngdb::binder
