#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "base/error.h"
#include "base/value.h"
#include "commands/copy/input.h"
#include "commands/copy/options.h"
#include "types/core/context.h"

namespace throngdb::inline commands_layer {

// Turns the data of COPY FROM into rows.
class FormatReader {
 public:
  virtual ~FormatReader() = default;

  // The values last until the next call, and as long as the context's arena. False at the end.
  virtual bool Next(Context& context, std::span<Value> row) = 0;

  virtual uint64_t line_number() const = 0;

  // What follows "line N" in the context of an error: the column being read, or else the line.
  virtual std::string Position() const = 0;

  // A hint for an error about the latest line, if its cause is plain.
  virtual std::string Diagnose(const Error& /*error*/) const { return {}; }

  // At the end: what was loaded, but may not have been meant.
  virtual std::string Doubt() const { return {}; }

 protected:
  // Throws if a domain forbids null.
  static Value NullOf(const Type& type, Context& context) {
    for (const Type* level = &type; level->is_domain(); level = &context.TypeOf(level->base)) {
      context.domains->CheckDomain(*level, Value::Null());
    }
    return Value::Null();
  }
};

// The arguments must outlive the reader.
std::unique_ptr<FormatReader> MakeTextReader(CopyInput& input, const CopyOptions& options,
                                             std::span<const CopyColumn> columns);
std::unique_ptr<FormatReader> MakeBinaryReader(CopyInput& input,
                                               std::span<const CopyColumn> columns);

}  // namespace throngdb::inline commands_layer
