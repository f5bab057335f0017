// What PostgreSQL has built in and this server has not, so that using it is no mere misspelling.
#pragma once

#include <string_view>

namespace throngdb::inline types_layer {

// Call these with a name that was not found. They throw 0A000 if PostgreSQL knows it.
void RefuseUnsupportedType(std::string_view name);
void RefuseUnsupportedFunction(std::string_view name, std::string_view of_extensions = {});
void RefuseUnsupportedOperator(std::string_view symbol);
void RefuseUnsupportedRelation(std::string_view schema, std::string_view name);

bool IsUnsupportedSetting(std::string_view name);

}  // namespace throngdb::inline types_layer
