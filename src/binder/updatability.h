// Which writes pass through a view without a trigger.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "binder/host.h"

namespace throngdb::inline binder_layer {

// The TriggerEvents that work on a relation, as a mask. With a `column`, one that would write it.
uint8_t PossibleWrites(BindHost& host, const Table& relation, bool with_triggers,
                       std::optional<int> column = {});

// Throws 0A000 if the view has a check option that no write could ever meet.
void RequireCheckable(BindHost& host, const Table& view);

}  // namespace throngdb::inline binder_layer

namespace throngdb::binder {

class Workspace;
struct Query;

// The column of its base relation that a column of a simple view is, or a negative number.
int BaseColumnOf(Workspace& work, const Query& view, size_t column);

// As in "Views ... are not automatically updatable". Empty if it is.
std::string_view WhyNotUpdatable(Workspace& work, const Query& view, bool assigns);

}  // namespace throngdb::binder
