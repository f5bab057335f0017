#include "runtime/io/descriptor_budget.h"

#include <sys/resource.h>

#include <algorithm>

namespace throngdb::inline runtime_layer {
namespace {

constexpr uint64_t kDescriptorsOfWorker = 3;
// For the standard streams, listeners and locks, and whatever is open only for a moment.
constexpr uint64_t kFewestSetAside = 32;
constexpr uint64_t kMostHeldBackForFiles = 1024;

}  // namespace

DescriptorBudget DivideDescriptors(uint64_t worker_count, uint64_t max_connections) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const uint64_t all = limit.rlim_cur;
  const uint64_t set_aside = kFewestSetAside + kDescriptorsOfWorker * worker_count + all / 32;
  const uint64_t shared = all - std::min(set_aside, all - all / 8);
  const uint64_t sockets = std::min(max_connections + kSpareSockets,
                                    shared - std::min(shared / 4, kMostHeldBackForFiles));
  return {.sockets = sockets, .files = shared - sockets};
}

uint64_t RaiseOpenFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

}  // namespace throngdb::inline runtime_layer
