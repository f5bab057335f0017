#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "types/regex/alphabet.h"
#include "types/regex/program.h"
#include "types/regex/threads.h"

namespace throngdb::regex {

// The deterministic automaton for all routes of a program, as a table with a row for each `Threads`
// and a column for each symbol. Cells are filled as they are needed. A table that has outgrown its
// budget is emptied, so at worst each character costs one step of the simulation.
class Dfa {
 public:
  using Row = uint32_t;  // The index of its first cell.

  // The row to go to, with these flags.
  using Move = uint32_t;
  static constexpr Move kMatches = 1U << 27;  // A match ends before the symbol.
  static constexpr Move kRowMask = kMatches - 1;
  // A cell that is at least this large needs `Advance`.
  static constexpr Move kOver = 1U << 28;  // No other match can follow.
  static constexpr Move kIdle = 1U << 29;  // Nothing happens until the program's prefix occurs.

  // The rows that a scan holds. Any call that is given them may renumber them, and voids all
  // others.
  struct Rows {
    Row current = 0;
    std::optional<Row> kept;
  };

  explicit Dfa(const Program& program);

  Alphabet& alphabet() { return alphabet_; }
  const Move* cells() const { return cells_.data(); }
  size_t columns() const { return columns_; }
  size_t bytes() const { return bytes_; }

  Row Start(RouteId route, Side behind) {
    Row& row = starts_[route * kSides + static_cast<size_t>(behind)];
    if (row == kUnknown) row = NewStart(route, behind);
    return row;
  }

  Move Advance(Rows& rows, Symbol symbol, LookaroundTest holds) {
    Move move = symbol < columns_ ? cells_[rows.current + symbol] : kUnknown;
    while ((move & kForks) != 0) {
      const Fork& fork = forks_[move & kRowMask];
      move = fork.moves[holds(fork.lookaround) ? 1 : 0];
    }
    return move == kUnknown ? FillCell(rows, symbol, holds) : move;
  }

  // All the row's states, sorted.
  std::vector<StateId> StatesOf(Row row) const;
  // The row that differs from this one in that these states, which are sorted, are doomed.
  Row WithDoomed(Row row, std::span<const StateId> doomed);

 private:
  static constexpr Move kForks = 1U << 30;  // With the index of a fork in place of a row.
  static constexpr Move kUnknown = 1U << 31;

  // A move that depends on a lookaround.
  struct Fork {
    uint32_t lookaround = 0;
    Move moves[2] = {kUnknown, kUnknown};
  };

  struct ThreadsHash {
    size_t operator()(const Threads& threads) const;
  };

  const Threads& ThreadsOf(Row row) const { return *threads_[row / columns_]; }
  Row RowOf(Threads threads);
  Row NewStart(RouteId route, Side behind);
  Move FillCell(Rows& rows, Symbol symbol, LookaroundTest holds);
  void Empty(Rows& rows);

  const Program& program_;
  Alphabet alphabet_;
  Stepper stepper_;
  size_t columns_;
  size_t bytes_ = 0;
  std::vector<Move> cells_;
  std::vector<Fork> forks_;
  std::vector<Row> starts_;  // By route and side.
  std::unordered_map<Threads, Row, ThreadsHash> rows_;
  std::vector<const Threads*> threads_;
};

}  // namespace throngdb::regex
