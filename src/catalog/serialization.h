// The stored form of catalog objects.
//
// An object is a format byte, its kind, and its fields. A field is a tag, a length and that many
// bytes; a list's bytes are its items, each with a length. Tags, lengths and numbers are base-128
// varints. A field that is absent has its default, so objects can gain fields; a tag is never
// reused.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "catalog/object.h"

namespace throngdb::inline catalog_layer {

std::string SerializeObject(const Object& object);

// Throws XX001 for bytes that are damaged, or that have fields this version does not know.
std::shared_ptr<Object> DeserializeObject(std::string_view bytes);

}  // namespace throngdb::inline catalog_layer
