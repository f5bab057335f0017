// Representations of text that compares without regard to case, for the types of extensions.
//
// Which strings are equal depends on the database's letter rules. So there is an Ordering for each
// kind of rules, under a representation of its own, which arrays and rows record.
#pragma once

#include <iterator>

#include "types/core/type.h"

namespace throngdb::inline types_layer {

// For the lower case of ASCII, of Unicode, of ICU and of the Turkic languages. PostgreSQL has no
// built-in types of these numbers.
inline constexpr Oid kCaselessRepresentations[] = {1998, 1997, 1996, 1995};
extern const Ordering kCaselessOrderings[std::size(kCaselessRepresentations)];

Oid CaselessRepresentationIn(Oid database_collation);

bool IsCaseless(const Ordering* ordering);

}  // namespace throngdb::inline types_layer
