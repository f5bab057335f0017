#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "session/protocol/absent_client.h"
#include "session/session.h"

namespace throngdb::simulation {

// A session as a client meets it: an answer arrives once all that it reveals is durable.
class SqlConnection final : private AbsentClient {
 public:
  SqlConnection(Instance& instance, const std::string& database, bool trace)
      : trace_(trace), session_(instance, *this, {.user = "postgres", .database = database}) {}

  // Gives the first column, which must be text. Any error is a Mismatch.
  std::vector<std::string> Run(const std::string& sql);
  uint64_t Number(const std::string& expression);

 private:
  void SendRow(const RowShape& shape, Formats formats, std::span<const Value> row) override;

  bool trace_;
  std::vector<std::string> rows_;
  Session session_;
};

}  // namespace throngdb::simulation
