// One byte picks the options, and one where the data is cut in two.
#include "fuzz/rig.h"

namespace throngdb {
namespace {

void Fuzz(std::string_view input) {
  constexpr std::string_view kOptions[] = {"format text", "format csv", "format binary",
                                           "format csv, header match, escape '\\', force_null (b)",
                                           "delimiter '|', null '', encoding 'latin1'"};
  WithLastingSession([&](FuzzSession& rig) {
    THRONG_CHECK(rig.Run("create table if not exists t (a int, b text, c numeric[]); begin"));
    rig.client.first_piece_bytes = 1 + static_cast<uint8_t>(input[1]);
    rig.client.rest = input.substr(2);
    rig.Run(fmt::format("copy t from stdin ({})",
                        kOptions[static_cast<uint8_t>(input[0]) % std::size(kOptions)]));
    THRONG_CHECK(rig.Run("rollback"));
  });
}

}  // namespace

}  // namespace throngdb

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= 2) throngdb::Fuzz(throngdb::InputOf(data, size));
  return 0;
}
