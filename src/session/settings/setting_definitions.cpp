#include "session/settings/setting_definitions.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "catalog/object.h"
#include "types/collations/locale.h"

namespace throngdb::inline session_layer {
namespace {

using enum SettingDefinition::Flag;
using Apply = SettingDefinition::Apply;
using Text = std::string_view;

template <auto kField>
bool StoreBool(std::string& value, SettingValues& values) {
  values.*kField = value != "off";
  return true;
}

template <auto kField>
bool StoreMilliseconds(std::string& value, SettingValues& values) {
  values.*kField = std::chrono::milliseconds(SettingNumber(value));
  return true;
}

bool CleanApplicationName(std::string& value, SettingValues& /*values*/) {
  value.resize(ClipToBytes(value, kMaxNameBytes).size());
  std::ranges::replace_if(value, [](char byte) { return byte < ' ' || byte > '~'; }, '?');
  return true;
}

bool StoreByteaOutput(std::string& value, SettingValues& values) {
  values.format.bytea_escape = value == "escape";
  return true;
}

bool NamesPostgresEncoding(std::string_view name) {
  constexpr Text kFamilies[] = {"alt",   "big5", "euc",   "gb",   "iso", "johab", "koi8",
                                "latin", "mule", "shift", "sjis", "uhc", "win"};
  const std::string lowered = absl::AsciiStrToLower(std::string(name));
  return std::ranges::any_of(kFamilies, [&](Text family) { return lowered.starts_with(family); });
}

bool StoreClientEncoding(std::string& value, SettingValues& values) {
  const std::optional<Encoding> encoding = FindEncoding(value);
  if (!encoding && NamesPostgresEncoding(value)) {
    throw Unsupported(fmt::format("client encoding {}", value));
  }
  if (!encoding) return false;
  values.format.client_encoding = *encoding;
  if (value != "UNICODE") value = EncodingName(*encoding);  // Old JDBC drivers insist on it.
  return true;
}

bool StoreMessageLevel(std::string& value, SettingValues& values) {
  values.sends_warnings = value != "error";
  values.least_sent = value.starts_with("debug") ? NoticeLevel::kDebug
                      : value == "log"           ? NoticeLevel::kLog
                      : value == "warning"       ? NoticeLevel::kWarning
                                                 : NoticeLevel::kNotice;
  return true;
}

bool StoreReplicationRole(std::string& value, SettingValues& values) {
  values.is_replication_role_replica = value == "replica";
  return true;
}

bool StoreDateStyle(std::string& value, SettingValues& values) {
  if (!values.format.SetDateStyle(value)) return false;
  value = values.format.DateStyleName();
  return true;
}

bool StoreIntervalStyle(std::string& value, SettingValues& values) {
  return values.format.SetIntervalStyle(value);
}

bool StoreFloatDigits(std::string& value, SettingValues& values) {
  values.format.extra_float_digits = static_cast<int>(SettingNumber(value));
  return true;
}

bool StoreTimeZone(std::string& value, SettingValues& values) {
  const std::optional<TimeZone> zone = TimeZone::FromSetting(value);
  if (!zone) return false;
  values.format.time_zone = *zone;
  value = zone->name();
  return true;
}

bool StoreDefaultIsolation(std::string& value, SettingValues& values) {
  values.default_isolation = IsolationNamed(value);
  return true;
}

bool StoreSearchPath(std::string& value, SettingValues& values) {
  std::optional<std::vector<std::string>> names = SplitIdentifiers(value);
  if (names) values.search_path = std::move(*names);
  return names.has_value();
}

bool StoreWorkMemory(std::string& value, SettingValues& values) {
  values.work_memory_bytes = SettingNumber(value) * 1024;
  return true;
}

bool StoreQueryMemory(std::string& value, SettingValues& values) {
  values.query_memory_bytes = SettingNumber(value) * 1024;
  return true;
}

bool StoreTemporaryFileLimit(std::string& value, SettingValues& values) {
  values.temporary_file_bytes = value == "-1" ? UINT64_MAX : SettingNumber(value) * 1024;
  return true;
}

bool StoreLoggedDuration(std::string& value, SettingValues& values) {
  values.least_logged_micros = value == "-1" ? INT64_MAX : SettingNumber(value) * 1000;
  return true;
}

bool StoreLoggedStatements(std::string& value, SettingValues& values) {
  constexpr Text kNames[] = {"none", "ddl", "mod", "all"};
  values.logged_statements =
      static_cast<LoggedStatements>(std::ranges::find(kNames, value) - kNames);
  return true;
}

bool StoreTracking(std::string& value, SettingValues& values) {
  values.tracks_statements = value != "none";
  return true;
}

constexpr Text kUsualLogBuffer = "2048";

// -1 leaves the size to the server, and one that is too small is raised.
bool ChooseLogBuffer(std::string& value, SettingValues& /*values*/) {
  constexpr int64_t kLeastPages = 32;
  value = value == "-1" ? std::string(kUsualLogBuffer)
                        : std::to_string(std::max(SettingNumber(value), kLeastPages));
  return true;
}

// These locales all format as C does.
bool CheckLocale(std::string& value, SettingValues& /*values*/) {
  return value.empty() || value == "C" || value == "POSIX" || value.starts_with("C.");
}

bool CheckFirstLocale(std::string& value, SettingValues& /*values*/) {
  if (!value.empty()) CheckLocaleName(value);
  return true;
}

bool CheckLanguage(std::string& value, SettingValues& values) {
  return value.starts_with("en_") || CheckLocale(value, values);
}

constexpr SettingDefinition Bool(Text name, Text initial, Text description, uint16_t flags = 0,
                                 Apply apply = nullptr) {
  return {name, SettingType::kBool, initial, description, flags, apply};
}

constexpr SettingDefinition String(Text name, Text initial, Text description, uint16_t flags = 0,
                                   Apply apply = nullptr) {
  return {name, SettingType::kString, initial, description, flags, apply};
}

constexpr SettingDefinition Enum(Text name, Text initial, Text choices, Text description,
                                 uint16_t flags = 0, Apply apply = nullptr) {
  return {name, SettingType::kEnum, initial, description, flags, apply, {}, 0, 0, choices};
}

struct Range {
  int64_t minimum = 0;
  int64_t maximum = INT32_MAX;
  Text unit;
};

constexpr SettingDefinition Integer(Text name, Text initial, Range range, Text description,
                                    uint16_t flags = 0, Apply apply = nullptr) {
  return {name,       SettingType::kInteger, initial,      description, flags, apply,
          range.unit, range.minimum,         range.maximum};
}

constexpr SettingDefinition Timeout(Text name, Text description, Apply apply) {
  return Integer(name, "0", {.unit = "ms"}, description, 0, apply);
}

constexpr Text kHint = "A tuning hint for PostgreSQL, which has no effect here.";

constexpr SettingDefinition Hint(Text name, SettingType type, Text initial, Text unit = {}) {
  return {name, type, initial, kHint, 0, nullptr, unit};
}

constexpr Text kIsolations = "serializable,repeatable read,read committed,read uncommitted";
constexpr int64_t kMaxKilobytes = int64_t{1} << 36;

constexpr SettingDefinition kDefinitions[] = {
    String("application_name", "", "Names the client in pg_stat_activity.", kReported,
           CleanApplicationName),
    String("archive_directory", "", "The folder that keeps a copy of all log, for restores.",
           kAtStart | kPath),
    Bool("array_nulls", "on", "Reads an unquoted NULL in an array as a null.", kOnlyDefault),
    Enum("authentication", "scram-sha-256", "scram-sha-256,trust",
         "How clients prove who they are, unless there is an hba_file.", kAtStart),
    Integer("authentication_timeout", "60", {1, 600, "s"},
            "How long a client may take to start its session.", kAtReload),
    Integer("background_rollback_size", "256", {0, kMaxKilobytes, "kB"},
            "A rollback of more undo than this finishes in the background.", kAtStart),
    Enum("backslash_quote", "safe_encoding", "safe_encoding,on,off",
         "Whether a backslash may escape a quote.", kOnlyDefault),
    Integer("block_size", "8192", {8192, 8192}, "The size of a page, in bytes.", kInternal),
    Enum("bytea_output", "hex", "escape,hex", "How bytea is printed.", 0, StoreByteaOutput),
    Bool("check_function_bodies", "on", "Whether CREATE FUNCTION checks the body.", 0,
         StoreBool<&SettingValues::checks_routines>),
    Integer("checkpoint_timeout", "300", {1, INT32_MAX, "s"},
            "The longest time between checkpoints.", kAtStart),
    String("client_encoding", "UTF8", "The client's character set.", kReported,
           StoreClientEncoding),
    Enum("client_min_messages", "notice",
         "debug5,debug4,debug3,debug2,debug1,debug,log,info,notice,warning,error",
         "The least severe message that the client is sent.", 0, StoreMessageLevel),
    Hint("commit_delay", SettingType::kInteger, "0"),
    Hint("commit_siblings", SettingType::kInteger, "5"),
    String("config_file", "", "The configuration file.", kAtStart | kPath),
    Enum("constraint_exclusion", "partition", "partition,on,off", kHint),
    Hint("cpu_index_tuple_cost", SettingType::kReal, "0.005"),
    Hint("cpu_operator_cost", SettingType::kReal, "0.0025"),
    Hint("cpu_tuple_cost", SettingType::kReal, "0.01"),
    Hint("cursor_tuple_fraction", SettingType::kReal, "0.1"),
    Bool("data_checksums", "on", "Whether pages carry checksums.", kInternal),
    String("data_directory", "", "The data folder.", kAtStart | kPath),
    String("DateStyle", "ISO, MDY", "How dates are printed and read.", kReported | kList,
           StoreDateStyle),
    Integer("deadlock_timeout", "1000", {1, INT32_MAX, "ms"},
            "How long a lock wait lasts before deadlocks are looked for.", kSuperuser,
            StoreMilliseconds<&SettingValues::deadlock_timeout>),
    Hint("default_statistics_target", SettingType::kInteger, "100"),
    String("default_table_access_method", "heap", "How new tables are stored.", kOnlyDefault),
    String("default_tablespace", "", "Where new tables and indexes go."),
    Bool("default_transaction_deferrable", "off", "Whether new transactions are deferrable.", 0,
         StoreBool<&SettingValues::default_deferrable>),
    Enum("default_transaction_isolation", "read committed", kIsolations,
         "The isolation level of new transactions.", 0, StoreDefaultIsolation),
    Bool("default_transaction_read_only", "off", "Whether new transactions are read-only.",
         kReported, StoreBool<&SettingValues::default_read_only>),
    Bool("default_with_oids", "off", "Set to off by dumps from old versions.", kOnlyDefault),
    Hint("effective_cache_size", SettingType::kInteger, "524288", "8kB"),
    Hint("effective_io_concurrency", SettingType::kInteger, "1"),
    Hint("enable_async_append", SettingType::kBool, "on"),
    Hint("enable_bitmapscan", SettingType::kBool, "on"),
    Hint("enable_gathermerge", SettingType::kBool, "on"),
    Hint("enable_hashagg", SettingType::kBool, "on"),
    Hint("enable_hashjoin", SettingType::kBool, "on"),
    Hint("enable_incremental_sort", SettingType::kBool, "on"),
    Hint("enable_indexonlyscan", SettingType::kBool, "on"),
    Hint("enable_indexscan", SettingType::kBool, "on"),
    Hint("enable_material", SettingType::kBool, "on"),
    Hint("enable_memoize", SettingType::kBool, "on"),
    Hint("enable_mergejoin", SettingType::kBool, "on"),
    Hint("enable_nestloop", SettingType::kBool, "on"),
    Hint("enable_parallel_append", SettingType::kBool, "on"),
    Hint("enable_parallel_hash", SettingType::kBool, "on"),
    Hint("enable_partition_pruning", SettingType::kBool, "on"),
    Hint("enable_partitionwise_aggregate", SettingType::kBool, "off"),
    Hint("enable_partitionwise_join", SettingType::kBool, "off"),
    Hint("enable_seqscan", SettingType::kBool, "on"),
    Hint("enable_sort", SettingType::kBool, "on"),
    Hint("enable_tidscan", SettingType::kBool, "on"),
    Bool("escape_string_warning", "on", "Applies only without standard_conforming_strings."),
    Integer("extra_float_digits", "1", {-15, 3}, "Above 0, floats are printed exactly.", 0,
            StoreFloatDigits),
    Hint("force_parallel_mode", SettingType::kBool, "off"),
    Hint("from_collapse_limit", SettingType::kInteger, "8"),
    Bool("fsync", "on", "Whether the log and the data are synced to disk.", kInternal),
    Hint("geqo", SettingType::kBool, "on"),
    Hint("geqo_threshold", SettingType::kInteger, "12"),
    Integer("gin_fuzzy_search_limit", "0", {}, "The most rows that a search for terms gives.",
            kOnlyDefault),
    Hint("gin_pending_list_limit", SettingType::kInteger, "4096", "kB"),
    Hint("hash_mem_multiplier", SettingType::kReal, "2"),
    String("hba_file", "", "The rules for authentication, in pg_hba.conf's format.",
           kAtReload | kPath),
    Timeout("idle_in_transaction_session_timeout",
            "Ends a session that idles this long in a transaction.",
            StoreMilliseconds<&SettingValues::idle_in_transaction_timeout>),
    Timeout("idle_session_timeout", "Ends a session that idles this long outside a transaction.",
            StoreMilliseconds<&SettingValues::idle_session_timeout>),
    Bool("in_hot_standby", "off", "Whether the server is a standby.", kReported | kInternal),
    Bool("integer_datetimes", "on", "Whether times are held as integers.", kReported | kInternal),
    Enum("IntervalStyle", "postgres", "postgres,postgres_verbose,sql_standard,iso_8601",
         "How intervals are printed.", kReported, StoreIntervalStyle),
    Bool("is_superuser", "on", "Whether the current role is a superuser.",
         kReported | kInternal | kIdentity),
    Hint("jit", SettingType::kBool, "off"),
    Hint("join_collapse_limit", SettingType::kInteger, "8"),
    String("lc_collate", "C", "The default collation.", kInternal),
    String("lc_ctype", "C", "The default character classes.", kInternal),
    String("lc_messages", "C", "The language of messages.", 0, CheckLanguage),
    String("lc_monetary", "C", "The locale of amounts of money.", 0, CheckLocale),
    String("lc_numeric", "C", "The locale of numbers.", 0, CheckLocale),
    String("lc_time", "C", "The locale of dates and times.", 0, CheckLocale),
    String("listen_addresses", "127.0.0.1", "The addresses on which clients connect.", kAtStart),
    String("locale", "", "The locale of a new data folder. Empty for C.UTF-8.", kAtStart,
           CheckFirstLocale),
    Timeout("lock_timeout", "Fails a statement that waits this long for a lock.",
            StoreMilliseconds<&SettingValues::lock_timeout>),
    Enum("log_format", "text", "text,json", "How the server's messages are written.", kAtReload),
    Integer("log_min_duration_statement", "-1", {-1, INT32_MAX, "ms"},
            "Logs statements that run this long.", kSuperuser, StoreLoggedDuration),
    Enum("log_min_messages", "info", "debug,info,warning,error",
         "The least severe message that the server logs.", kAtReload),
    Enum("log_statement", "none", "none,ddl,mod,all", "The statements that are logged.", kSuperuser,
         StoreLoggedStatements),
    Hint("maintenance_io_concurrency", SettingType::kInteger, "10"),
    Hint("maintenance_work_mem", SettingType::kInteger, "65536", "kB"),
    Integer("max_connections", "12000", {1, 1'000'000}, "The most sessions at once.", kAtStart),
    Integer("max_function_args", "100", {100, 100}, "The most arguments of a call.", kInternal),
    Integer("max_identifier_length", "63", {63, 63}, "The longest name, in bytes.", kInternal),
    Integer("max_index_keys", "32", {32, 32}, "The most columns of an index.", kInternal),
    Hint("max_parallel_maintenance_workers", SettingType::kInteger, "0"),
    Hint("max_parallel_workers", SettingType::kInteger, "0"),
    Hint("max_parallel_workers_per_gather", SettingType::kInteger, "0"),
    Integer("max_prepared_transactions", "0", {0, 0}, "The most two-phase commits.", kInternal),
    Integer("max_wal_size", "1024", {1, INT32_MAX, "MB"},
            "The amount of log that starts a checkpoint.", kAtStart),
    String("metrics_address", "127.0.0.1", "The address on which Prometheus connects.", kAtStart),
    Integer("metrics_port", "0", {0, 65535},
            "The port on which Prometheus connects, or 0 for none.", kAtStart),
    Hint("min_parallel_index_scan_size", SettingType::kInteger, "64", "8kB"),
    Hint("min_parallel_table_scan_size", SettingType::kInteger, "1024", "8kB"),
    Hint("parallel_leader_participation", SettingType::kBool, "on"),
    Hint("parallel_setup_cost", SettingType::kReal, "1000"),
    Hint("parallel_tuple_cost", SettingType::kReal, "0.1"),
    Enum("password_encryption", "scram-sha-256", "md5,scram-sha-256", "How passwords are stored.",
         kOnlyDefault),
    String("password_file", "", "Its first line becomes the password of postgres.",
           kAtStart | kPath),
    Enum("pg_stat_statements.track", "top", "none,top", "Whether statements are counted.",
         kSuperuser, StoreTracking),
    Bool("pin_workers", "off", "Whether each worker stays on one core.", kAtStart),
    Enum("plan_cache_mode", "auto", "auto,force_generic_plan,force_custom_plan", kHint),
    Bool("plpgsql.check_asserts", "on", "Whether ASSERT is run.", 0,
         StoreBool<&SettingValues::checks_asserts>),
    String("plpgsql.extra_errors", "none", "Dubious code that is an error.", kOnlyDefault),
    String("plpgsql.extra_warnings", "none", "Dubious code that is warned of.", kOnlyDefault),
    Bool("plpgsql.print_strict_params", "off", "Whether errors of INTO STRICT show variables.",
         kOnlyDefault),
    Enum("plpgsql.variable_conflict", "error", "error,use_variable,use_column",
         "What a name means that is a variable's and a column's.", kOnlyDefault),
    Integer("port", "5432", {0, 65535}, "The TCP port.", kAtStart),
    Integer("query_memory_limit", "4194304", {16384, kMaxKilobytes, "kB"},
            "The most memory that one statement may take.", kSuperuser, StoreQueryMemory),
    Bool("quote_all_identifiers", "off", "Whether generated SQL quotes every name.", kOnlyDefault),
    Hint("random_page_cost", SettingType::kReal, "4"),
    Bool("require_tls", "off", "Whether TCP clients must use TLS.", kAtReload),
    String("role", "none", "The current role.", kIdentity),
    Bool("row_security", "on", "Applies only to tables with row policies."),
    String("search_path", "\"$user\", public", "The schemas in which names are looked up.",
           kList | kNameList, StoreSearchPath),
    Hint("seq_page_cost", SettingType::kReal, "1"),
    String("server_encoding", "UTF8", "The character set of stored text.", kReported | kInternal),
    String("server_version", "15.0 (throngdb " THRONGDB_VERSION ")",
           "The PostgreSQL version that the server behaves as.", kReported | kInternal),
    Integer("server_version_num", "150000", {150000, 150000}, "server_version as a number.",
            kInternal),
    String("session_authorization", "", "The session's user.", kReported | kIdentity),
    Enum("session_replication_role", "origin", "origin,replica,local",
         "Under replica, foreign keys and ordinary triggers are off.", kSuperuser,
         StoreReplicationRole),
    Integer("shared_buffers", "262144", {128, INT32_MAX, "8kB"}, "The size of the buffer pool.",
            kAtStart),
    Integer("snapshot_patience", "250", {.unit = "ms"},
            "How long retirement waits for a snapshot before it uses the graveyard.", kAtStart),
    Bool("ssl", "off", "Whether clients may use TLS.", kInternal),
    String("ssl_cert_file", "", "The server's certificate chain, in PEM.", kAtReload | kPath),
    String("ssl_key_file", "", "The certificate's private key, in PEM.", kAtReload | kPath),
    Bool("standard_conforming_strings", "on", "Whether a backslash in '...' is only a backslash.",
         kReported | kOnlyDefault),
    Timeout("statement_timeout", "Cancels a statement that runs this long.",
            StoreMilliseconds<&SettingValues::statement_timeout>),
    Integer("superuser_reserved_connections", "3", {0, 1'000'000},
            "How many of max_connections only superusers may take.", kAtStart),
    Hint("synchronize_seqscans", SettingType::kBool, "on"),
    Enum("synchronous_commit", "on", "local,remote_write,remote_apply,on,off",
         "Whether replies wait until what they show is on disk.", 0,
         StoreBool<&SettingValues::synchronous_commit>),
    Hint("temp_buffers", SettingType::kInteger, "1024", "8kB"),
    Integer("temp_file_limit", "67108864", {-1, INT32_MAX, "kB"},
            "The most that a session may spill.", kSuperuser, StoreTemporaryFileLimit),
    String("temp_tablespaces", "", "Where temporary tables go.", kOnlyDefault),
    String("TimeZone", "UTC", "The zone in which times are printed and read.", kReported,
           StoreTimeZone),
    Integer("total_memory_limit", "8388608", {32768, kMaxKilobytes, "kB"},
            "The most memory that the server takes beside the buffer pool.", kAtReload),
    Bool("transaction_deferrable", "off", "Whether this transaction is deferrable.",
         kOfTransaction),
    Enum("transaction_isolation", "read committed", kIsolations,
         "This transaction's isolation level.", kOfTransaction),
    Bool("transaction_read_only", "off", "Whether this transaction is read-only.", kOfTransaction),
    Timeout("transaction_timeout", "Ends a session whose transaction lasts this long.",
            StoreMilliseconds<&SettingValues::transaction_timeout>),
    Bool("transform_null_equals", "off", "Whether = NULL means IS NULL.", kOnlyDefault),
    String("unix_socket_directories", "", "The folders that hold a Unix socket.", kAtStart),
    SettingDefinition{"vacuum_cost_delay", SettingType::kReal, "0", kHint, 0, nullptr, "ms", 0,
                      100},
    Hint("vacuum_cost_limit", SettingType::kInteger, "200"),
    Integer("wal_buffers", kUsualLogBuffer, {-1, 1 << 17, "8kB"},
            "The size of the log buffer, a power of two.", kAtStart, ChooseLogBuffer),
    String("wal_directory", "", "The folder of the write-ahead log.", kAtStart | kPath),
    String("wal_level", "minimal", "The log does not serve replication.", kInternal),
    Integer("wal_segment_size", "16777216", {256 << 10, 1 << 30, "B"},
            "The size of a log file in a new data folder, a power of two.", kAtStart),
    Integer("wal_writer_delay", "50", {1, 10'000, "ms"},
            "The longest that a commit stays unflushed when nobody waits for it.", kAtStart),
    Integer("work_mem", "32768", {64, INT32_MAX, "kB"},
            "The memory that a sort or a hash uses before it spills.", 0, StoreWorkMemory),
    Integer("workers", "1", {1, 1024}, "The number of worker threads.", kAtStart),
    Enum("xmloption", "content", "content,document", "Applies only to xml values."),
};

constexpr bool NameLess(Text left, Text right) {
  constexpr auto kFold = [](char byte) { return byte >= 'A' && byte <= 'Z' ? byte + 32 : byte; };
  return std::ranges::lexicographical_compare(left, right, {}, kFold, kFold);
}

static_assert(std::ranges::is_sorted(kDefinitions, NameLess, &SettingDefinition::name));

}  // namespace

std::span<const SettingDefinition> SettingDefinitions() { return kDefinitions; }

const SettingDefinition* FindSettingDefinition(std::string_view name) {
  const SettingDefinition* found =
      std::ranges::lower_bound(kDefinitions, name, NameLess, &SettingDefinition::name);
  return found != std::end(kDefinitions) && !NameLess(name, found->name) ? found : nullptr;
}

}  // namespace throngdb::inline session_layer
