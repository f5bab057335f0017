// The names of the bound tree that this layer uses.
#pragma once

#include "binder/tree/builtins.h"
#include "binder/tree/leakproof.h"
#include "binder/tree/predicates.h"
#include "binder/tree/query.h"
#include "binder/tree/walk.h"
#include "binder/tree/workspace.h"

namespace throngdb::planner {

using binder::AsComparison;
using binder::Builtins;
using binder::CallDetails;
using binder::Compared;
using binder::Cte;
using binder::FindOwnPart;
using binder::FindPart;
using binder::ForEachRead;
using binder::HasSubquery;
using binder::Implies;
using binder::IsLeakproof;
using binder::IsSetCall;
using binder::IsVolatile;
using binder::kCtidColumn;
using binder::LockingClause;
using binder::LockingName;
using binder::OrderItem;
using binder::Query;
using binder::RejectsNulls;
using binder::ReturnsSet;
using binder::RowLocking;
using binder::SetBranch;
using binder::SetOperator;
using binder::SlotOrigin;
using binder::Source;
using binder::SourceColumn;
using binder::SourceKind;
using binder::SplitConjuncts;
using binder::StripRelabels;
using binder::Target;
using binder::Visit;
using binder::WindowSpec;

}  // namespace throngdb::planner
