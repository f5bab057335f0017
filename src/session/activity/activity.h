#pragma once

#include <cstdint>

#include "base/override.h"
#include "session/activity/current_text.h"

namespace throngdb::inline session_layer {

// What a session is waiting for, where the lock manager does not know.
enum class SessionWait : uint8_t { kNone, kClientRead, kClientWrite, kLogFlush, kSleep };

// What a session is doing. Only its own worker reads it, so keeping it costs plain stores.
struct Activity {
  // For as long as the result lives, pg_stat_activity shows the wait.
  [[nodiscard]] Override<SessionWait> Waiting(SessionWait reason) { return {wait, reason}; }

  CurrentText text;
  int64_t statement_start = 0;  // These are timestamptz values.
  int64_t idle_since = 0;
  Oid login_role = 0;
  bool awaits_request = false;  // ReadyForQuery was the last thing said.
  SessionWait wait = SessionWait::kNone;
};

}  // namespace throngdb::inline session_layer
