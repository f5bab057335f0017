#include "session/activity/current_text.h"

#include "types/strings/encoding.h"

namespace throngdb::inline session_layer {

void CurrentText::Show(std::string_view sql) {
  constexpr size_t kMostShownBytes = 1023;
  shown_.clear();
  rest_.clear();
  shown_ += sql.size() > kMostShownBytes ? ClipToBytes(sql, kMostShownBytes) : sql;
  if (sql.size() > shown_.size()) rest_ += sql.substr(shown_.size());
}

std::shared_ptr<Script> CurrentText::Parse(std::string_view sql) {
  auto script = std::make_shared<Script>(sql);
  script_ = script;
  script->Parse();
  return script;
}

size_t CurrentText::PositionOf(const Diagnostic& diagnostic) const {
  if (script_ == nullptr || diagnostic.byte_offset < 0) return 0;
  return CountCharacters(std::string_view(script_->text).substr(0, diagnostic.byte_offset)) + 1;
}

}  // namespace throngdb::inline session_layer
