#include "session/instance.h"

#include <bit>

#include "base/log.h"
#include "extensions/extensions.h"
#include "runtime/fibers/fiber.h"
#include "runtime/io/descriptor_budget.h"
#include "runtime/runtime.h"
#include "session/functions.h"
#include "storage/buffer/file_set.h"
#include "system/system.h"

namespace throngdb::inline session_layer {
namespace {

TableStoreOptions StoreOptionsOf(const Settings& settings, int worker_count) {
  const auto bytes = [&](std::string_view name) {
    return static_cast<uint64_t>(settings.Bytes(name));
  };
  const auto power_of_two_bytes = [&](std::string_view name) {
    if (std::has_single_bit(bytes(name))) return bytes(name);
    throw Error(sqlstate::kInvalidParameterValue, "{} must be a power of two", name);
  };
  TableStoreOptions options;
  options.storage.data_directory = settings.Get("data_directory");
  options.storage.log_directory = settings.Get("wal_directory");
  options.storage.archive_directory = settings.Get("archive_directory");
  options.storage.memory_bytes = bytes("shared_buffers");
  options.storage.log_buffer_bytes = power_of_two_bytes("wal_buffers");
  options.storage.log_segment_bytes = power_of_two_bytes("wal_segment_size");
  options.storage.open_files =
      DivideDescriptors(worker_count, settings.Number("max_connections")).files;
  options.storage.checkpoint_log_bytes = bytes("max_wal_size");
  options.storage.checkpoint_interval = settings.Time("checkpoint_timeout");
  options.storage.log_flush_interval = settings.Time("wal_writer_delay");
  options.snapshot_patience = settings.Time("snapshot_patience");
  options.background_rollback_bytes = bytes("background_rollback_size");
  return options;
}

size_t ReservedConnections(const Settings& settings) {
  const int64_t reserved = settings.Number("superuser_reserved_connections");
  const int64_t limit = settings.Number("max_connections");
  if (reserved < limit) return reserved;
  throw Error(sqlstate::kInvalidParameterValue,
              "superuser_reserved_connections ({}) must be less than max_connections ({})",
              reserved, limit);
}

Locale FirstLocaleOf(const Settings& settings) {
  const std::string_view given = settings.Get("locale");
  const std::string name(given.empty() ? kDefaultLocale : given);
  return {.collate = name, .ctype = name};
}

void WarnOfUnusedLocale(const Settings& settings, const CatalogView& shared) {
  const auto* first = shared.Find<Database>(kTemplate0Database);
  if (settings.Get("locale").empty() || first == nullptr ||
      first->collation == CollationOfLocale(FirstLocaleOf(settings))) {
    return;
  }
  Log(LogLevel::kWarning,
      "locale {} applies only to a new data folder, and this one has {}; use CREATE DATABASE "
      "with LOCALE",
      settings.Get("locale"), first->locale.collate);
}

}  // namespace

Instance::Instance(Runtime& runtime, Disk& disk, Settings settings)
    : settings_(std::move(settings)),
      extensions_(AvailableExtensions()),
      store_(runtime, disk, StoreOptionsOf(settings_, runtime.worker_count())),
      catalog_(store_, extensions_, MakeSystemObjects(), FirstLocaleOf(settings_)),
      backends_(runtime, settings_.Number("max_connections"), ReservedConnections(settings_)),
      workers_(runtime.worker_count()),
      start_time_(UnixMicrosNow() - kUnixMicrosAtEpoch) {
  extensions_.AddTo(registry_);
  RegisterExecutorFunctions(registry_);
  RegisterSystemFunctions(registry_);
  RegisterSessionFunctions(registry_);
  Reconfigure(settings_);
  WarnOfUnusedLocale(settings_, catalog_.Newest(0));
  if (store_.is_copy()) AdoptCopy();
}

// The files of a copy's tablespaces are under its own folder, and so must its new ones be.
void Instance::AdoptCopy() {
  catalog_.Change([](CatalogSession& session) {
    for (const Tablespace* tablespace : session.view().List<Tablespace>()) {
      session.Alter<Tablespace>(tablespace->oid, [](Tablespace& edited) {
        edited.location = TablespaceInCopy(edited.location);
      });
    }
  });
  store_.Adopt();
}

void Instance::Reconfigure(const Settings& settings) {
  OnEachWorker(
      [&](WorkerState& worker) { worker.settings = std::make_shared<Settings>(settings); });
  configuration_time_ = UnixMicrosNow() - kUnixMicrosAtEpoch;
}

void Instance::OnEachWorker(FunctionRef<void(WorkerState&)> visit) {
  for (int worker = 0; worker < std::ssize(workers_); ++worker)
    store_.runtime().RunOn(worker, [&] { visit(workers_[worker]); });
}

WorkCounts Instance::CountWork() {
  WorkCounts totals;
  OnEachWorker([&](WorkerState& worker) { worker.statistics.AddTo(totals); });
  return totals;
}

void Instance::Close() {
  catalog_.Close();
  store_.Close();
}

Instance::WorkerState& Instance::worker_state() { return workers_[CurrentWorkerIndex()]; }

}  // namespace throngdb::inline session_layer
