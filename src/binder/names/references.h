#pragma once

#include <utility>
#include <vector>

#include "binder/names/text_origin.h"
#include "binder/tree/workspace.h"

namespace throngdb::binder {

// Notes the objects that a definition names, for its dependencies.
class ReferenceList {
 public:
  ReferenceList(Workspace& work, const TextOrigin& origin) : work_(work), origin_(origin) {}

  void Refer(Oid object, int column = -1);
  void ReferToField(Oid composite, int field);
  void ReferToConstant(const Expr& constant);
  // The objects that the text named, leaving out what views refer to in their turn.
  std::vector<ObjectRef> Sorted() const;
  // Has them noted for the stored text that is bound next.
  void NoteReferencesOfText() { noted_depth_ = 1; }
  void StartWith(std::vector<ObjectRef> references) { noted_ = std::move(references); }
  size_t count() const { return noted_.size(); }
  void KeepFirst(size_t count) { noted_.resize(count); }

 private:
  Workspace& work_;
  const TextOrigin& origin_;
  int noted_depth_ = 0;  // References from deeper in stored SQL than this are not noted.
  std::vector<ObjectRef> noted_;
};

}  // namespace throngdb::binder
