#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"
#include "executor/portal/query.h"

namespace throngdb::inline session_layer {

// The SQL that a session is working on, for pg_stat_activity, the log and the positions of errors.
class CurrentText {
 public:
  // A simple query, which may run without being parsed. `sql` must last as long as that does.
  void BeginUnparsed(std::string_view sql) {
    Show(sql);
    script_.reset();
    unparsed_ = sql;
  }
  void Show(std::string_view sql);
  // Errors refer to the text from before it is parsed.
  std::shared_ptr<Script> Parse(std::string_view sql);
  // Makes the offsets of errors refer to this script, or to nothing. Returns the one before.
  std::shared_ptr<const Script> ReferTo(std::shared_ptr<const Script> script) {
    script_.swap(script);
    return script;
  }
  // Shows, and refers to, a statement that was parsed earlier.
  void Resume(const Query& query) {
    if (script_ == query.script) return;
    script_ = query.script;
    Show(script_->text);
  }
  // Keeps only what pg_stat_activity shows.
  void EndRequest() {
    if (!rest_.empty()) std::string().swap(rest_);
    script_.reset();
  }

  // The start of the latest statement.
  const std::string& shown() const { return shown_; }
  // All that the client sent to be run.
  std::string Whole() const { return shown_ + rest_; }
  // A cached query has the text of whoever sent it first.
  std::string_view TextOf(const Query& query) const {
    return script_ != nullptr ? query.text : unparsed_;
  }
  // The text that an error may quote.
  std::string_view Quotable() const { return script_ != nullptr ? script_->text : shown_; }
  // Where the error lies, in characters from 1; 0 if that is not known.
  size_t PositionOf(const Diagnostic& diagnostic) const;

 private:
  std::shared_ptr<const Script> script_;
  std::string_view unparsed_;
  std::string shown_;
  std::string rest_;
};

}  // namespace throngdb::inline session_layer
