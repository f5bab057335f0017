// Text that compares without regard to case.
#include "extensions/citext/citext.h"

#include "indexes/index_method.h"
#include "types/core/support.h"
#include "types/strings/caseless.h"

namespace throngdb::inline extensions_layer {
namespace {

constexpr Oid kCitext = 1998;

constexpr ExtensionType kCitextTypes[] = {
    {kCitext, "citext", TypeCategory::kString, kCaselessRepresentations, CaselessRepresentationIn},
};

// The functions of text that ignore case when they are given citext.
constexpr ExtensionSqlFunction kCaselessFunctions[] = {
    {"strpos(citext, citext) int4", "select strpos(lower($1::text), lower($2::text))"},
    {"replace(citext, citext, citext) text",
     R"(select case $2 when '' then $1::text else )"
     R"(regexp_replace($1::text, $2::text, replace($3::text, '\', '\\'), 'giq') end)"},
    {"split_part(citext, citext, int4) text",
     "select (regexp_split_to_array($1::text, $2::text, 'iq'))[$3]"},
    {"translate(citext, citext, text) text",
     "select translate(translate($1::text, lower($2::text), $3), upper($2::text), $3)"},
    {"regexp_match(citext, citext) text[]", "select regexp_match($1::text, $2::text, 'i')"},
    {"regexp_match(citext, citext, text) text[]",
     "select regexp_match($1::text, $2::text, 'i' || $3)"},
    {"regexp_matches(citext, citext) setof text[]",
     "select regexp_matches($1::text, $2::text, 'i')"},
    {"regexp_matches(citext, citext, text) setof text[]",
     "select regexp_matches($1::text, $2::text, 'i' || $3)"},
    {"regexp_replace(citext, citext, text) text",
     "select regexp_replace($1::text, $2::text, $3, 'i')"},
    {"regexp_replace(citext, citext, text, text) text",
     "select regexp_replace($1::text, $2::text, $3, 'i' || $4)"},
    {"regexp_split_to_array(citext, citext) text[]",
     "select regexp_split_to_array($1::text, $2::text, 'i')"},
    {"regexp_split_to_array(citext, citext, text) text[]",
     "select regexp_split_to_array($1::text, $2::text, 'i' || $3)"},
    {"regexp_split_to_table(citext, citext) setof text",
     "select regexp_split_to_table($1::text, $2::text, 'i')"},
    {"regexp_split_to_table(citext, citext, text) setof text",
     "select regexp_split_to_table($1::text, $2::text, 'i' || $3)"},
};

// The pattern operators compare bytes, whatever the collation.
int CompareFoldedBytes(const Call& call) {
  return builtin::OrderingOf(call.TypeOf(0)).compare(call[0], call[1]);
}

constexpr FunctionEntry kCitextOperators[] = {
    {"~<~(citext, citext) bool",
     [](const Call& call) { return Value::Bool(CompareFoldedBytes(call) < 0); }},
    {"~<=~(citext, citext) bool",
     [](const Call& call) { return Value::Bool(CompareFoldedBytes(call) <= 0); }},
    {"~>~(citext, citext) bool",
     [](const Call& call) { return Value::Bool(CompareFoldedBytes(call) > 0); }},
    {"~>=~(citext, citext) bool",
     [](const Call& call) { return Value::Bool(CompareFoldedBytes(call) >= 0); }},
};

constexpr SynonymEntry kCitextSynonyms[] = {
    {"~~(citext, citext|text) bool", "~~*(text,text)"},
    {"!~~(citext, citext|text) bool", "!~~*(text,text)"},
    {"~(citext, citext|text) bool", "~*(text,text)"},
    {"!~(citext, citext|text) bool", "!~*(text,text)"},
    {"min(citext) citext", "min(text)"},
    {"max(citext) citext", "max(text)"},
};

Value CastAsToText(const Call& call) {
  return Value::Bytes(builtin::CastToText(call[0], call.TypeOf(0), call.context));
}

constexpr CastEntry kCitextCasts[] = {
    {"citext -> text|varchar implicit"},
    {"text|varchar -> citext assignment"},
    {"bool|bpchar|cidr|inet -> citext assignment", CastAsToText},
};

constexpr OperatorClass kCitextClasses[] = {
    {&kBtreeMethod, 11000, 11000, "citext_ops", kCitext},
    {&kBtreeMethod, 11001, 11001, "citext_pattern_ops", kCitext, false, true},
    {&kHashMethod, 11002, 11002, "citext_ops", kCitext},
};

}  // namespace

constinit const ExtensionDefinition kCitextExtension = {
    .name = "citext",
    .version = "1.6",
    .comment = "data type for case-insensitive character strings",
    .types = kCitextTypes,
    .sql_functions = kCaselessFunctions,
    .operators = kCitextOperators,
    .synonyms = kCitextSynonyms,
    .casts = kCitextCasts,
    .operator_classes = kCitextClasses,
    .unsupported_functions = "citext_* ",
};

}  // namespace throngdb::inline extensions_layer
