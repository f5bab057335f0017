#pragma once

#include <span>

#include "base/function_ref.h"
#include "base/value.h"
#include "types/forward.h"

namespace throngdb::inline catalog_layer {

class CatalogView;

// The reader wants only rows whose column equals the value. It checks that again itself, so a
// source may ignore the hint.
struct EqualityHint {
  int column = 0;
  Value value;
};

// The rows of a system relation, computed whenever it is read. Any worker may call it.
class ComputedRows {
 public:
  virtual ~ComputedRows() = default;

  // A row's bytes are valid only during `emit`. Columns that are not among `read` may be left null.
  virtual void Scan(const CatalogView& catalog, Context& context,
                    std::span<const EqualityHint> hints, std::span<const int> read,
                    FunctionRef<void(std::span<const Value>)> emit) const = 0;

  // Whether a hint on this column makes a scan about as cheap as an index look-up.
  virtual bool LooksUpBy(int column) const = 0;
};

}  // namespace throngdb::inline catalog_layer
