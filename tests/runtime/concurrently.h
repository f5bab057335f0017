#pragma once

#include "base/function_ref.h"
#include "runtime/runtime.h"
#include "runtime/sync/waiter.h"

namespace throngdb {

// Runs body(0) ... body(count - 1) on fibers spread over the workers, and waits for them all.
inline void Concurrently(Runtime& runtime, int count, FunctionRef<void(int)> body) {
  runtime.RunOn(0, [&] {
    WaitGroup fibers;
    fibers.Add(count);
    for (int i = 0; i < count; ++i) {
      runtime.Spawn(i % runtime.worker_count(), [&, i] {
        body(i);
        fibers.Done();
      });
    }
    fibers.Wait();
  });
}

}  // namespace throngdb
