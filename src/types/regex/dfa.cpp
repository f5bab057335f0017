#include "types/regex/dfa.h"

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "types/core/support.h"

namespace throngdb::regex {
namespace {

constexpr size_t kTableBudgetBytes = size_t{2} << 20;
constexpr size_t kSpareColumns = 4;

}  // namespace

size_t Dfa::ThreadsHash::operator()(const Threads& threads) const {
  uint64_t hash = threads.route * kSides + static_cast<size_t>(threads.behind);
  for (const std::vector<StateId>* states : {&threads.doomed, &threads.live}) {
    hash = builtin::CombineHashes(hash,
                                  builtin::HashBytes({reinterpret_cast<const char*>(states->data()),
                                                      states->size() * sizeof(StateId)}));
  }
  return hash;
}

Dfa::Dfa(const Program& program)
    : program_(program),
      alphabet_(program),
      stepper_(program, alphabet_),
      columns_(alphabet_.size() + kSpareColumns),
      starts_(program.routes.size() * kSides, kUnknown) {}

std::vector<StateId> Dfa::StatesOf(Row row) const {
  const Threads& threads = ThreadsOf(row);
  std::vector<StateId> states = threads.live;
  std::erase(states, Threads::kEndOfRank);
  states.insert(states.end(), threads.doomed.begin(), threads.doomed.end());
  std::ranges::sort(states);
  states.erase(std::unique(states.begin(), states.end()), states.end());
  return states;
}

Dfa::Row Dfa::WithDoomed(Row row, std::span<const StateId> doomed) {
  Threads threads = ThreadsOf(row);
  threads.doomed.assign(doomed.begin(), doomed.end());
  return RowOf(std::move(threads));
}

Dfa::Row Dfa::RowOf(Threads threads) {
  if (const auto found = rows_.find(threads); found != rows_.end()) return found->second;
  const size_t row = threads_.size() * columns_;
  if (row + columns_ > kRowMask) throw TooComplex();
  cells_.resize(row + columns_, kUnknown);
  bytes_ += 2 * sizeof(Threads) + columns_ * sizeof(Move) +
            (threads.doomed.capacity() + threads.live.capacity()) * sizeof(StateId);
  // Nothing may throw between the two insertions.
  if (threads_.size() == threads_.capacity()) threads_.reserve(2 * threads_.size() + 8);
  threads_.push_back(&rows_.emplace(std::move(threads), row).first->first);
  return row;
}

Dfa::Row Dfa::NewStart(RouteId route, Side behind) {
  Threads threads{.route = route, .behind = behind};
  threads.starting = program_.routes[route].starts != Route::Starts::kOnce;
  if (!threads.starting) threads.live = {program_.routes[route].origin, Threads::kEndOfRank};
  return RowOf(std::move(threads));
}

Dfa::Move Dfa::FillCell(Rows& rows, Symbol symbol, LookaroundTest holds) {
  if (bytes_ > kTableBudgetBytes || symbol >= columns_) Empty(rows);

  std::vector<std::pair<uint32_t, bool>> answers;
  std::vector<bool> asked(program_.lookarounds.size());
  const auto ask = [&](uint32_t lookaround) {
    const bool answer = holds(lookaround);
    if (!asked[lookaround]) answers.emplace_back(lookaround, answer);
    asked[lookaround] = true;
    return answer;
  };
  Threads next;
  Move move = stepper_.Step(ThreadsOf(rows.current), symbol, ask, next) ? kMatches : 0;
  if (next.live.empty() && !next.starting) {
    move |= kOver;
  } else if (next.live.empty() && next.doomed.empty() && !program_.prefix.empty() &&
             (next.route == program_.any_end || next.route == program_.first_match_end)) {
    move |= kIdle;
  }
  move |= RowOf(std::move(next));

  // So that `cell` stays valid.
  if (forks_.capacity() < forks_.size() + answers.size()) {
    forks_.reserve(2 * forks_.size() + answers.size());
  }
  Move* cell = &cells_[rows.current + symbol];
  for (const auto& [lookaround, answer] : answers) {
    if (*cell == kUnknown) {
      *cell = kForks | forks_.size();
      forks_.push_back({.lookaround = lookaround});
      bytes_ += sizeof(Fork);
    }
    Fork& fork = forks_[*cell & kRowMask];
    THRONG_CHECK((*cell & kForks) != 0 && fork.lookaround == lookaround);
    cell = &fork.moves[answer ? 1 : 0];
  }
  return *cell = move;
}

void Dfa::Empty(Rows& rows) {
  Threads current = ThreadsOf(rows.current);
  Threads kept = ThreadsOf(rows.kept.value_or(rows.current));
  cells_.clear();
  forks_.clear();
  threads_.clear();
  rows_.clear();
  std::ranges::fill(starts_, kUnknown);
  bytes_ = 0;
  if (alphabet_.size() > columns_) columns_ = alphabet_.size() * 3 / 2;
  rows.current = RowOf(std::move(current));
  if (rows.kept) rows.kept = RowOf(std::move(kept));
}

}  // namespace throngdb::regex
