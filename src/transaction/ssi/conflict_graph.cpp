#include "transaction/ssi/conflict_graph.h"

#include <algorithm>

namespace throngdb::ssi {
namespace {

using Fate = Participant::Fate;

// With `reader` before a pivot, the shape is dangerous if the pivot's writer commits by this tick.
Tick ReachOf(const Participant& reader) {
  if (reader.fate == Fate::kCommitted) return reader.wrote ? reader.commit.load() : reader.snapshot;
  return reader.read_only ? reader.snapshot : kNoTick - 1;
}

void DoomIfPivot(Participant& running) {
  const Tick writer_commit = running.earliest_writer_commit;
  if (writer_commit == kNoTick) return;
  const auto reaches = [&](const Participant* reader) {
    return reader->fate == Fate::kRunning && writer_commit <= ReachOf(*reader);
  };
  if (writer_commit <= running.latest_reader_reach ||
      std::ranges::any_of(running.readers, reaches)) {
    running.fate = Fate::kDoomed;
  }
}

void AddCommittedWriter(Participant& reader, Tick commit, Tick commit_of_its_writer) {
  reader.earliest_writer_commit = std::min(reader.earliest_writer_commit, commit);
  if (commit_of_its_writer <= ReachOf(reader)) {
    reader.fate = Fate::kDoomed;
  } else {
    DoomIfPivot(reader);
  }
}

void AddCommittedReader(Participant& writer, Tick reach) {
  writer.latest_reader_reach = std::max(writer.latest_reader_reach, reach);
  DoomIfPivot(writer);
}

}  // namespace

void ConflictGraph::Summary::AddReader(const Participant& reader) {
  latest_read_commit = std::max(latest_read_commit, reader.commit.load());
  latest_reader_reach = std::max(latest_reader_reach, ReachOf(reader));
}

void ConflictGraph::Summary::AddWriter(const Participant& writer) {
  earliest_write_commit = std::min(earliest_write_commit, writer.commit.load());
  latest_write_commit = writer.commit;
  earliest_commit_of_their_writers =
      std::min(earliest_commit_of_their_writers, writer.earliest_writer_commit);
}

void ConflictGraph::Begin(Participant& self, FunctionRef<Csn()> take_snapshot) {
  const ExclusiveGuard guard(latch_, LockClass::kSerializable);
  self.snapshot_csn = take_snapshot();
  self.snapshot = self.arrival = ++clock_;
  if (self.read_only) {
    self.possible_threats = running_writers_.size();
    if (self.possible_threats == 0) {
      self.fate = Fate::kSafe;
      self.verdict.Wake();
      return;
    }
    unjudged_readers_.insert(&self);
  }
  Enter(self);
}

bool ConflictGraph::BeginAt(Participant& self, Csn snapshot) {
  const ExclusiveGuard guard(latch_, LockClass::kSerializable);
  for (const Participants* running : {&running_writers_, &running_readers_}) {
    const auto source = std::ranges::find(*running, snapshot, &Participant::snapshot_csn);
    if (source == running->end() || ((*source)->read_only && !self.read_only)) continue;
    self.snapshot_csn = snapshot;
    self.snapshot = (*source)->snapshot;
    self.arrival = ++clock_;
    Enter(self);
    return true;
  }
  return false;
}

void ConflictGraph::Enter(Participant& self) {
  (self.read_only ? running_readers_ : running_writers_).insert(&self);
  running_snapshots_.insert(self.snapshot);
}

void ConflictGraph::Leave(Participant& self) {
  if ((self.read_only ? running_readers_ : running_writers_).erase(&self) == 0) return;
  unjudged_readers_.erase(&self);
  running_snapshots_.erase(running_snapshots_.find(self.snapshot));
  for (Participant* reader : self.readers) reader->writers.erase(&self);
  for (Participant* writer : self.writers) writer->readers.erase(&self);
  self.readers.clear();
  self.writers.clear();
  if (!self.read_only) JudgeSnapshots(self);
}

// A read-only transaction can be before a pivot only if that pivot was running at its snapshot, and
// had a writer that had committed by then.
void ConflictGraph::JudgeSnapshots(Participant& ended) {
  auto next = unjudged_readers_.upper_bound(&ended);
  while (next != unjudged_readers_.end()) {
    Participant& reader = **next++;
    if (ended.fate == Fate::kCommitted && ended.wrote &&
        ended.earliest_writer_commit < reader.snapshot) {
      unjudged_readers_.erase(&reader);
    } else if (--reader.possible_threats == 0 && reader.fate == Fate::kRunning) {
      reader.fate = Fate::kSafe;
      Leave(reader);
    } else {
      continue;
    }
    reader.verdict.Wake();
  }
}

void ConflictGraph::AddConflict(Participant& reader, Participant& writer) {
  if (&reader == &writer || reader.commit < writer.snapshot || writer.commit < reader.snapshot) {
    return;
  }
  const ExclusiveGuard guard(latch_, LockClass::kSerializable);
  if (reader.fate == Fate::kRunning && writer.fate == Fate::kRunning) {
    reader.writers.insert(&writer);
    if (writer.readers.insert(&reader).second) DoomIfPivot(writer);
  } else if (reader.fate == Fate::kRunning && writer.fate == Fate::kCommitted) {
    if (writer.commit < reader.snapshot) return;
    AddCommittedWriter(reader, writer.commit, writer.earliest_writer_commit);
  } else if (reader.fate == Fate::kCommitted && writer.fate == Fate::kRunning) {
    AddCommittedReader(writer, ReachOf(reader));
  }
}

void ConflictGraph::AddSummarizedWriters(Participant& reader, FileId heap) {
  if (latest_summarized_ < reader.snapshot) return;
  const ExclusiveGuard guard(latch_, LockClass::kSerializable);
  const auto found = summaries_.find(heap);
  if (found == summaries_.end() || reader.fate != Fate::kRunning) return;
  const Summary& summary = found->second;
  if (summary.latest_write_commit < reader.snapshot) return;
  AddCommittedWriter(reader, std::max(summary.earliest_write_commit, reader.snapshot),
                     summary.earliest_commit_of_their_writers);
}

void ConflictGraph::AddSummarizedReaders(Participant& writer, FileId heap) {
  if (latest_summarized_ < writer.snapshot) return;
  const ExclusiveGuard guard(latch_, LockClass::kSerializable);
  const auto found = summaries_.find(heap);
  if (found != summaries_.end()) AddReadersOf(found->second, writer);
}

void ConflictGraph::AddReadersOf(const Summary& summary, Participant& writer) {
  if (summary.latest_read_commit > writer.snapshot) {
    AddCommittedReader(writer, summary.latest_reader_reach);
  }
}

void ConflictGraph::WidenReads(const Participant& reader) {
  const ExclusiveGuard guard(latch_, LockClass::kSerializable);
  if (reader.fate == Fate::kCommitted) widened_reads_.AddReader(reader);
}

bool ConflictGraph::Commit(std::unique_ptr<Participant>& self, FunctionRef<void()> publish,
                           Expired& expired) {
  const ExclusiveGuard guard(latch_, LockClass::kSerializable);
  if (self->wrote) AddReadersOf(widened_reads_, *self);
  if (self->fate == Fate::kDoomed) return false;
  publish();
  if (self->fate == Fate::kSafe) {
    expired.push_back(std::move(self));
    return true;
  }

  self->commit = ++clock_;
  self->fate = Fate::kCommitted;
  for (Participant* writer : self->writers) {
    writer->latest_reader_reach = std::max(writer->latest_reader_reach, ReachOf(*self));
  }
  for (Participant* reader : self->readers) {
    reader->earliest_writer_commit = std::min(reader->earliest_writer_commit, self->commit.load());
    if (reader->fate == Fate::kRunning) DoomIfPivot(*reader);
  }
  Leave(*self);
  retained_.push_back(std::move(self));
  Expire(expired);
  return true;
}

void ConflictGraph::Abort(Participant& self, Expired& expired) {
  const ExclusiveGuard guard(latch_, LockClass::kSerializable);
  self.fate = Fate::kDoomed;
  Leave(self);
  Expire(expired);
}

void ConflictGraph::Expire(Expired& expired) {
  const Tick oldest_snapshot = running_snapshots_.empty() ? kNoTick : *running_snapshots_.begin();
  while (!retained_.empty()) {
    if (retained_.front()->commit > oldest_snapshot) {
      if (retained_.size() <= max_retained_) break;
      Summarize(*retained_.front());
    }
    expired.push_back(std::move(retained_.front()));
    retained_.pop_front();
  }
  if (!summaries_.empty() && latest_summarized_ < oldest_snapshot) summaries_.clear();
}

void ConflictGraph::Summarize(const Participant& committed) {
  for (const auto& [heap, table] : committed.footprint.tables) {
    if (table.Has(kReadsSome)) summaries_[heap].AddReader(committed);
    if (table.Has(kWritesSome)) summaries_[heap].AddWriter(committed);
  }
  latest_summarized_ = committed.commit.load();
}

std::vector<int32_t> ConflictGraph::SafeSnapshotBlockers(int32_t pid) const {
  std::vector<int32_t> pids;
  const ExclusiveGuard guard(latch_, LockClass::kSerializable);
  for (const Participant* reader : unjudged_readers_) {
    if (reader->pid != pid || !reader->deferring) continue;
    for (const Participant* writer : running_writers_) {
      if (writer->arrival < reader->arrival) pids.push_back(writer->pid);
    }
  }
  return pids;
}

}  // namespace throngdb::ssi
