// Which modes conflict with which.
#pragma once

#include <array>
#include <cstdint>

#include "base/ids.h"
#include "transaction/locks/modes.h"

namespace throngdb::inline transaction_layer {

// One bit for each mode, the weakest lowest.
using ModeSet = uint8_t;

inline constexpr int kRowLockModes = 4;
inline constexpr int kTableLockModes = 8;

constexpr ModeSet BitOf(RowLockMode mode) { return 1U << Raw(mode); }
constexpr ModeSet BitOf(TableLockMode mode) { return 1U << Raw(mode); }

constexpr ModeSet ConflictsOf(RowLockMode mode) {
  constexpr std::array<ModeSet, kRowLockModes> kConflicts = {0b1000, 0b1100, 0b1110, 0b1111};
  return kConflicts[Raw(mode)];
}

constexpr ModeSet ConflictsOf(TableLockMode mode) {
  constexpr std::array<ModeSet, kTableLockModes> kConflicts = {
      0b1000'0000, 0b1100'0000, 0b1111'0000, 0b1111'1000,
      0b1110'1100, 0b1111'1100, 0b1111'1110, 0b1111'1111,
  };
  return kConflicts[Raw(mode)];
}

template <typename Mode>
constexpr bool Conflict(Mode a, Mode b) {
  return (ConflictsOf(a) & BitOf(b)) != 0;
}

}  // namespace throngdb::inline transaction_layer
