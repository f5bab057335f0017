#include "types/core/unsupported.h"

#include "types/core/support.h"

namespace throngdb::inline types_layer {
namespace {

// Each name is followed by a space. One that ends in * stands for all that start so.
constexpr std::string_view kUnsupportedTypes =
    "box circle line lseg path point polygon money xml macaddr macaddr8 "
    "tsvector tsquery regconfig regdictionary event_trigger pg_snapshot txid_snapshot "
    "anyrange anymultirange anycompatiblerange anycompatiblemultirange "
    "int4range int8range numrange daterange tsrange tstzrange "
    "int4multirange int8multirange nummultirange datemultirange tsmultirange tstzmultirange ";

constexpr std::string_view kUnsupportedFunctions =
    "to_tsvector json_to_tsvector jsonb_to_tsvector array_to_tsvector to_tsquery "
    "plainto_tsquery phraseto_tsquery websearch_to_tsquery setweight ts_headline ts_rank* "
    "tsvector_update_trigger* "
    "xml* xpath* query_to_xml* table_to_xml* range_agg range_intersect_agg range_merge "
    "lo_* loread lowrite to_ascii pg_current_snapshot txid_current_snapshot "
    "pg_backup_* pg_create_* pg_logical_* pg_replication_* pg_ls_* pg_read_* pg_switch_wal "
    "satisfies_hash_partition amvalidate currtid2 pg_get_catalog_foreign_keys "
    "brin_* gin_* get_current_ts_config has_foreign_data_wrapper_privilege "
    "has_language_privilege has_parameter_privilege has_server_privilege makeaclitem "
    "mxid_age txid_snapshot_* txid_status txid_visible_in_snapshot "
    "pg_available_* pg_column_* pg_control_* pg_current_* "
    "pg_drop_replication_slot pg_encoding_max_length pg_event_trigger_* "
    "pg_extension_* pg_filenode_relation pg_get_object_address pg_identify_object* "
    "pg_import_system_collations pg_index_has_property pg_indexam_* pg_is_wal_replay_paused "
    "pg_last_* pg_promote pg_relation_filepath pg_rotate_logfile "
    "pg_snapshot_* pg_stat_file pg_stat_get_* pg_stat_reset* pg_tablespace_databases "
    "pg_visible_in_snapshot pg_wal_replay_* pg_walfile_* pg_xact_* "
    "has_largeobject_privilege pg_get_aios pg_get_loaded_modules pg_get_wait_events "
    "pg_get_shmem_allocations* pg_get_wal_summarizer_state pg_wal_summary_contents "
    "pg_log_standby_snapshot pg_numa_available pg_split_walfile_name pg_sync_replication_slots "
    "pg_stat_have_stats pg_timezone_abbrevs* pg_settings_get_flags ";

constexpr std::string_view kUnsupportedOperators = "@@ *= *<> *< *<= *> *>= ";

constexpr std::string_view kUnsupportedCatalogs =
    "pg_backend_memory_contexts pg_config pg_file_settings pg_hba_file_rules "
    "pg_ident_file_mappings "
    "pg_replication_origin* pg_shdepend pg_shmem_allocations pg_timezone_abbrevs "
    "pg_stat_archiver pg_stat_bgwriter pg_stat_database_conflicts pg_stat_gssapi "
    "pg_stat_progress_* "
    "pg_stat_recovery_prefetch pg_stat_replication_slots pg_stat_slru "
    "pg_stat_subscription* pg_stat_sys_* pg_stat_user_functions pg_stat_wal* pg_stat_xact_* "
    "pg_statio_* pg_statistic* pg_stats* pg_aios pg_shmem_allocations_numa pg_stat_checkpointer "
    "pg_stat_io pg_wait_events ";

constexpr std::string_view kUnsupportedStandardViews =
    "administrable_role_authorizations check_constraint_routine_usage column_column_usage "
    "collation_character_set_applicability column_options data_type_privileges domain_udt_usage "
    "foreign_* role_udt_grants routine_* sql_* transforms "
    "udt_privileges user_defined_types user_mapping* view_routine_usage ";

constexpr std::string_view kUnsupportedSettings =
    "allow_in_place_tablespaces allow_system_table_mods archive_cleanup_command archive_command "
    "archive_library archive_mode archive_timeout autovacuum* backend_flush_after bgwriter_* "
    "bonjour* checkpoint_completion_target checkpoint_flush_after checkpoint_warning "
    "client_connection_check_interval cluster_name compute_query_id debug_* "
    "default_text_search_config default_toast_compression dynamic_* exit_on_error "
    "full_page_writes geqo_* hot_standby* huge_page* ident_file ignore_* jit_* krb_* "
    "lo_compat_privileges local_preload_libraries log_autovacuum_min_duration log_checkpoints "
    "log_connections log_destination log_directory log_disconnections log_duration "
    "log_error_verbosity log_file* log_hostname log_line_prefix log_lock_waits "
    "log_min_error_statement log_parameter_* log_rotation_* log_temp_files log_timezone "
    "logging_collector logical_decoding_work_mem max_files_per_process max_locks_per_transaction "
    "max_logical_replication_workers max_pred_locks_* max_replication_slots max_stack_depth "
    "max_standby_* max_wal_senders max_worker_processes min_wal_size old_snapshot_threshold "
    "primary_* recovery_* restore_command session_preload_libraries shared_preload_libraries "
    "ssl_ca_file ssl_ciphers ssl_crl_* ssl_m* "
    "synchronous_standby_names syslog_* tcp_* timezone_abbreviations trace_* track_* "
    "unix_socket_group unix_socket_permissions vacuum_cost_page_* vacuum_defer_cleanup_age "
    "vacuum_failsafe_age vacuum_freeze_* vacuum_multixact_* wal_compression wal_keep_size "
    "wal_log_hints wal_receiver_* wal_sender_timeout wal_sync_method xmlbinary zero_damaged_pages ";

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

void RefuseUnsupportedFunction(std::string_view name, std::string_view of_extensions) {
  if (IsListed(name, of_extensions) || IsListed(name, kUnsupportedFunctions) ||
      IsListed(name, kUnsupportedTypes)) {
    throw Unsupported(fmt::format("function {}", name));
  }
}

void RefuseUnsupportedOperator(std::string_view symbol) {
  if (IsListed(symbol, kUnsupportedOperators))
    throw Unsupported(fmt::format("operator {}", symbol));
}

bool IsUnsupportedSetting(std::string_view name) { return IsListed(name, kUnsupportedSettings); }

void RefuseUnsupportedRelation(std::string_view schema, std::string_view name) {
  const bool is_catalog = schema.empty() || schema == "pg_catalog";
  if (is_catalog ? IsListed(name, kUnsupportedCatalogs)
                 : schema == "information_schema" && IsListed(name, kUnsupportedStandardViews)) {
    throw Unsupported(fmt::format("the system relation {}", name));
  }
}

}  // namespace throngdb::inline types_layer
