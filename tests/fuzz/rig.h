// What the fuzzers share.
#pragma once

#include "base/log.h"
#include "runtime/runtime.h"
#include "runtime/simulation/simulated_disk.h"
#include "session/instance.h"
#include "session/protocol/absent_client.h"
#include "session/session.h"

namespace throngdb {

inline std::string_view InputOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline Settings SmallSettings(const std::string& folder) {
  ConfigureLog(LogLevel::kFatal, LogFormat::kText);
  Settings settings;
  settings.Set("data_directory", folder, SettingScope::kDefault);
  settings.Set("shared_buffers", "2MB", SettingScope::kDefault);
  for (const char* name : {"wal_buffers", "wal_segment_size"})
    settings.Set(name, "256kB", SettingScope::kDefault);
  return settings;
}

// Gives COPY its data in two pieces, and prints the rows that it is sent.
struct FuzzClient final : AbsentClient {
  std::string_view ReadCopyData() override {
    const std::string_view piece = rest.substr(0, std::exchange(first_piece_bytes, SIZE_MAX));
    rest.remove_prefix(piece.size());
    return piece;
  }

  void DescribeParameters(std::span<const Oid> types) override { parameter_count = types.size(); }

  void SendRow(const RowShape& shape, Formats /*formats*/, std::span<const Value> row) override {
    std::string text;
    for (size_t i = 0; i < row.size(); ++i) {
      if (!row[i].is_null()) shape.fields[i].type->Print(row[i], *context, text);
    }
  }

  Context* context = nullptr;
  size_t parameter_count = 0;  // Of the statement that was described last.
  std::string_view rest;
  size_t first_piece_bytes = SIZE_MAX;
};

// An instance and a session. Use it on a fiber.
struct FuzzSession {
  FuzzSession(Runtime& runtime, Disk& disk, const char* user = "postgres")
      : instance(runtime, disk, SmallSettings("/data")),
        session(std::in_place, instance, client, SessionRequest{user, "postgres"}) {
    client.context = &session->statement().context();
  }

  // False if it fails.
  bool Run(std::string_view sql) {
    try {
      session->simple().Run(sql);
      return true;
    } catch (const Error&) {
      session->cycle().Recover();
      return false;
    }
  }
  void Close() {
    session.reset();
    instance.Close();
  }

  FuzzClient client;
  Instance instance;
  std::optional<Session> session;
};

// Runs `body` in a session that lasts as long as the process.
inline void WithLastingSession(FunctionRef<void(FuzzSession&)> body) {
  static Runtime* const kRuntime = MakeThreadedRuntime({}).release();
  static Disk* const kDisk = SimulatedDisk::Make(1).release();
  kRuntime->RunOn(0, [&] {
    static auto* const kSession = new FuzzSession(*kRuntime, *kDisk);
    body(*kSession);
  });
}

// Damages a small, closed data folder, and then opens and uses it. Errors are the right outcome.
inline void WithDamagedFolder(FunctionRef<void(Disk&)> damage) {
  constexpr uint64_t kDiskBytes = uint64_t{16} << 20;
  const std::unique_ptr<Runtime> runtime = MakeSimulatedRuntime(1, 1);
  runtime->RunOn(0, [&] {
    static SimulatedDisk* const kOriginal = [&] {
      SimulatedDisk* disk = SimulatedDisk::Make(1).release();
      const auto opened = std::make_unique<FuzzSession>(*runtime, *disk);
      THRONG_CHECK(opened->Run(
          "create table t (id int primary key, n int8, note text);"
          "insert into t select g, g, repeat('x', g % 7 * 10) from generate_series(1, 500) g;"
          "update t set note = repeat('y', 3000 * id) where id < 4;"
          "delete from t where id % 9 = 0"));
      opened->Close();
      return disk;
    }();
    const std::unique_ptr<SimulatedDisk> disk = kOriginal->Clone();
    damage(*disk);
    disk->SetCapacity(kDiskBytes);
    std::unique_ptr<FuzzSession> opened;
    try {
      opened = std::make_unique<FuzzSession>(*runtime, *disk);
    } catch (const Error&) {
      return;
    }
    opened->instance.store().CheckFiles();
    opened->Run("select sum(n), max(note) from t");
    opened->Run("select id, note from t where id between 2 and 400 order by id desc limit 50");
    opened->Run("update t set note = note || 'grown', id = -id where id % 40 = 1");
    opened->Run("insert into t select g * 9, g, 'new' from generate_series(1, 20) g");
    opened->Run("begin; delete from t where id < 30; rollback");
  });
}

}  // namespace throngdb
