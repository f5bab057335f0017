#include "types/unsupported.h"

#include "types/support.h"

namespace throngdb {
namespace {

// Each name is followed by a space. One that ends in * stands for all that start so.
constexpr std::string_view kUnsupportedTypes =
    "box circle line lseg path point polygon money xml jsonpath macaddr macaddr8 refcursor "
    "tsvector tsquery regconfig regdictionary pg_snapshot txid_snapshot "
    "int4range int8range numrange daterange tsrange tstzrange "
    "int4multirange int8multirange nummultirange datemultirange tsmultirange tstzmultirange ";

constexpr std::string_view kUnsupportedFunctions =
    "jsonb_path_* to_tsvector json_to_tsvector jsonb_to_tsvector array_to_tsvector to_tsquery "
    "plainto_tsquery phraseto_tsquery websearch_to_tsquery setweight ts_headline ts_rank* "
    "xml* xpath* query_to_xml* table_to_xml* range_agg range_intersect_agg range_merge "
    "lo_* loread lowrite to_ascii pg_column_size pg_current_snapshot txid_current_snapshot "
    "pg_backup_* pg_create_* pg_logical_* pg_replication_* pg_ls_* pg_read_* pg_switch_wal ";

bool IsListed(std::string_view name, std::string_view list) {
  while (!list.empty()) {
    const std::string_view entry = builtin::ConsumeWhile(list, [](char c) { return c != ' '; });
    list.remove_prefix(1);
    if (entry.ends_with('*') ? name.starts_with(entry.substr(0, entry.size() - 1))
                             : name == entry) {
      return true;
    }
  }
  return false;
}

}  // namespace

void RefuseUnsupportedType(std::string_view name) {
  if (IsListed(name, kUnsupportedTypes)) throw Unsupported(fmt::format("type {}", name));
}

void RefuseUnsupportedFunction(std::string_view name) {
  if (IsListed(name, kUnsupportedFunctions) || IsListed(name, kUnsupportedTypes)) {
    throw Unsupported(fmt::format("function {}", name));
  }
}

}  // namespace throngdb
