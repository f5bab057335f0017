// The names of the bound tree that this layer uses.
#pragma once

#include "binder/tree/builtins.h"
#include "binder/tree/query.h"
#include "binder/tree/walk.h"
#include "binder/tree/workspace.h"

namespace throngdb::deparse {

using binder::Builtins;
using binder::CallDetails;
using binder::Cte;
using binder::FindOwnPart;
using binder::ForEachRead;
using binder::LockingName;
using binder::OrderItem;
using binder::Query;
using binder::SlotOrigin;
using binder::Source;
using binder::SourceColumn;
using binder::SourceKind;
using binder::SystemColumnName;
using binder::Target;
using binder::WholeRowSource;
using binder::WindowSpec;
using binder::Workspace;

}  // namespace throngdb::deparse
