#pragma once

#include "base/override.h"
#include "binder/tree/workspace.h"

namespace throngdb::binder {

// Whether what is being bound is the client's, or comes from the catalog or the server.
class TextOrigin {
 public:
  // While it lives, what is bound is the catalog's, and no setting of the session bears on it.
  class InCatalog {
   public:
    InCatalog(TextOrigin& origin, const StoredSql& sql)
        : stored_(origin.stored_, &sql),
          depth_(origin.depth_, origin.depth_ + 1),
          settings_(origin.work_.context().settings, FormatSettings()),
          conflict_(origin.work_.collation_conflict(), sql.text.empty()
                                                           ? CollationConflict::kIndeterminate
                                                           : CollationConflict::kFirstWins) {}

   private:
    Override<const StoredSql*> stored_;
    Override<int> depth_;
    Override<FormatSettings> settings_;
    Override<CollationConflict> conflict_;
  };

  TextOrigin(Workspace& work, bool is_internal)
      : work_(work),
        is_internal_(is_internal),
        fixed_path_{.schemas = {kCatalogSchema}, .temporary = work.host().search_path().temporary} {
  }

  bool is_stored() const { return stored_ != nullptr; }
  // The innermost that is being bound, and how many there are.
  const StoredSql& stored() const { return *stored_; }
  int depth() const { return depth_; }
  // The session's search path applies only to what its client wrote.
  const SearchPath& search_path() const {
    return is_stored() || is_internal_ ? fixed_path_ : work_.host().search_path();
  }

 private:
  Workspace& work_;
  bool is_internal_;
  SearchPath fixed_path_;
  const StoredSql* stored_ = nullptr;
  int depth_ = 0;
};

}  // namespace throngdb::binder
