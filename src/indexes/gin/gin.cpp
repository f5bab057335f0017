#include "indexes/gin/gin.h"

#include "indexes/gin/array_terms.h"
#include "indexes/gin/jsonb_terms.h"
#include "indexes/gin/path_terms.h"
#include "indexes/term_scheme.h"

namespace throngdb::inline indexes_layer {
namespace {

constexpr ServedTest kArrayTests[] = {
    {IndexTest::kContains, gin::SeekAllElements},
    {IndexTest::kEqual, gin::SeekAllElements},
    {IndexTest::kOverlaps, gin::SeekAnyElement},
    {IndexTest::kContainedIn, gin::SeekAnyElementOrNone},
};

constexpr ServedTest kJsonbTests[] = {
    {IndexTest::kContains, gin::SeekScalars},        {IndexTest::kPathExists, gin::SeekPathExists},
    {IndexTest::kPathMatches, gin::SeekPathMatches}, {IndexTest::kHasKey, gin::SeekKey},
    {IndexTest::kHasAnyKey, gin::SeekAnyKey},        {IndexTest::kHasAllKeys, gin::SeekAllKeys},
};

constexpr ServedTest kJsonbPathTests[] = {
    {IndexTest::kContains, gin::SeekScalars},
    {IndexTest::kPathExists, gin::SeekPathExists},
    {IndexTest::kPathMatches, gin::SeekPathMatches},
};

constexpr OperatorClass kGinClasses[] = {
    {.method = &kGinMethod,
     .oid = 10064,
     .family = 2745,
     .name = "array_ops",
     .type = oid::kAnyArray,
     .entry_type = oid::kAnyElement,
     .terms_of = gin::TermsOfElements,
     .tests = kArrayTests},
    {.method = &kGinMethod,
     .oid = 10090,
     .family = 4036,
     .name = "jsonb_ops",
     .type = oid::kJsonb,
     .entry_type = oid::kText,
     .terms_of = gin::TermsOfScalarsAndKeys,
     .tests = kJsonbTests},
    {.method = &kGinMethod,
     .oid = 10091,
     .family = 4037,
     .name = "jsonb_path_ops",
     .type = oid::kJsonb,
     .is_default = false,
     .entry_type = oid::kInt4,
     .terms_of = gin::TermsOfScalars,
     .tests = kJsonbPathTests},
};

// There is no pending list, so these have no effect.
constexpr IndexParameter kGinParameters[] = {
    {.name = "fastupdate", .is_boolean = true},
    {.name = "gin_pending_list_limit", .min = 64},
};

}  // namespace

constinit const IndexMethod kGinMethod = {
    .oid = 2742,
    .name = "gin",
    .can_have_several_columns = true,
    .parameters = kGinParameters,
    .classes = kGinClasses,
    .scheme = &kTermScheme,
};

}  // namespace throngdb::inline indexes_layer
