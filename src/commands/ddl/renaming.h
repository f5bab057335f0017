// Keeps stored SQL in step with the objects that it mentions.
#pragma once

#include <map>
#include <memory>

#include "catalog/table.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

// Throws 0A000 if stored SQL that reads the relation no longer fits its columns.
void RequireReadersIntact(ExecutionContext& session, const Table& relation);

// Changes names that stored SQL may mention, and rewrites that SQL to match.
class Renaming {
 public:
  explicit Renaming(ExecutionContext& session) : session_(session) {}

  // A copy of the object, whose names the caller changes. The caller has locked the object.
  template <typename T>
  T& Edit(Oid oid) {
    return static_cast<T&>(EditObject(oid));
  }

  void Apply();

 private:
  Object& EditObject(Oid oid);

  ExecutionContext& session_;
  std::map<Oid, std::shared_ptr<Object>> edited_;
};

}  // namespace throngdb::ddl
