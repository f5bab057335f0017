#include "types/unsupported.h"

#include "types/support.h"

namespace throngdb {
namespace {

// Each name is followed by a space. One that ends in * stands for all that start so.
constexpr std::string_view kUnsupportedTypes =
    "box circle line lseg path point polygon money xml jsonpath macaddr macaddr8 "
    "tsvector tsquery regconfig regdictionary event_trigger pg_snapshot txid_snapshot "
    "int4range int8range numrange daterange tsrange tstzrange "
    "int4multirange int8multirange nummultirange datemultirange tsmultirange tstzmultirange ";

constexpr std::string_view kUnsupportedFunctions =
    "jsonb_path_* to_tsvector json_to_tsvector jsonb_to_tsvector array_to_tsvector to_tsquery "
    "plainto_tsquery phraseto_tsquery websearch_to_tsquery setweight ts_headline ts_rank* "
    "crypt gen_salt pgp_* encrypt* decrypt* armor dearmor tsvector_update_trigger* "
    "xml* xpath* query_to_xml* table_to_xml* range_agg range_intersect_agg range_merge "
    "lo_* loread lowrite to_ascii pg_current_snapshot txid_current_snapshot "
    "pg_backup_* pg_create_* pg_logical_* pg_replication_* pg_ls_* pg_read_* pg_switch_wal "
    "brin_* gin_* get_current_ts_config has_foreign_data_wrapper_privilege "
    "has_language_privilege has_parameter_privilege has_server_privilege inet_merge makeaclitem "
    "mxid_age txid_snapshot_* txid_status txid_visible_in_snapshot "
    "pg_available_* pg_collation_actual_version pg_column_* pg_control_* pg_current_* "
    "pg_drop_replication_slot pg_encoding_max_length pg_event_trigger_* "
    "pg_extension_* pg_filenode_relation pg_get_object_address pg_identify_object* "
    "pg_import_system_collations pg_index_has_property pg_indexam_* pg_is_wal_replay_paused "
    "pg_jit_available pg_last_* pg_promote pg_relation_filepath pg_rotate_logfile "
    "pg_snapshot_* pg_stat_file pg_stat_get_* pg_stat_reset* pg_tablespace_databases "
    "pg_visible_in_snapshot pg_wal_replay_* pg_walfile_* pg_xact_* ";

constexpr std::string_view kUnsupportedOperators = "@? @@ *= *<> *< *<= *> *>= ";

constexpr std::string_view kUnsupportedCatalogs =
    "pg_backend_memory_contexts pg_config pg_file_settings pg_hba_file_rules "
    "pg_ident_file_mappings "
    "pg_replication_origin* pg_shdepend pg_shmem_allocations pg_timezone_abbrevs "
    "pg_stat_archiver pg_stat_bgwriter pg_stat_database_conflicts pg_stat_gssapi "
    "pg_stat_progress_* "
    "pg_stat_recovery_prefetch pg_stat_replication_slots pg_stat_slru "
    "pg_stat_subscription* pg_stat_sys_* pg_stat_user_functions pg_stat_wal* pg_stat_xact_* "
    "pg_statio_* pg_statistic* pg_stats* ";

constexpr std::string_view kUnsupportedStandardViews =
    "administrable_role_authorizations check_constraint_routine_usage column_column_usage "
    "collation_character_set_applicability column_options data_type_privileges domain_udt_usage "
    "foreign_* role_udt_grants routine_* sql_* transforms "
    "udt_privileges user_defined_types user_mapping* view_routine_usage ";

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

void RefuseUnsupportedOperator(std::string_view symbol) {
  if (IsListed(symbol, kUnsupportedOperators))
    throw Unsupported(fmt::format("operator {}", symbol));
}

void RefuseUnsupportedRelation(std::string_view schema, std::string_view name) {
  const bool is_catalog = schema.empty() || schema == "pg_catalog";
  if (is_catalog ? IsListed(name, kUnsupportedCatalogs)
                 : schema == "information_schema" && IsListed(name, kUnsupportedStandardViews)) {
    throw Unsupported(fmt::format("the system relation {}", name));
  }
}

}  // namespace throngdb
