#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "base/arena.h"
#include "base/bytes.h"
#include "base/crc32c.h"
#include "base/error.h"

namespace throngdb {
namespace {

TEST(Crc32c, MatchesTheStandardCheckValueWholeOrInPieces) {
  EXPECT_EQ(Crc32c("123456789"), 0xE3069283);
  EXPECT_EQ(Crc32c("6789", Crc32c("12345")), 0xE3069283);
}

TEST(Arena, KeepsEarlierCopiesWhileItGrows) {
  Arena arena;
  std::vector<std::string_view> copies;
  copies.reserve(2000);
  for (size_t size = 0; size < 2000; ++size) copies.push_back(arena.Copy(std::string(size, 'x')));
  for (size_t size = 0; size < 2000; ++size) EXPECT_EQ(copies[size], std::string(size, 'x'));
}

TEST(Arena, ResetDestroysObjects) {
  Arena arena;
  const auto shared = std::make_shared<int>();
  arena.New<std::shared_ptr<int>>(shared);
  EXPECT_EQ(shared.use_count(), 2);
  arena.Reset();
  EXPECT_EQ(shared.use_count(), 1);
}

TEST(Arena, RefusesAnOversizedRequest) {
  Arena arena;
  EXPECT_THROW(arena.Allocate(SIZE_MAX), Error);
}

TEST(Bytes, BigEndianPutsTheHighByteFirst) {
  std::string out;
  AppendBigEndian<int16_t>(out, -2);
  EXPECT_EQ(out, "\xFF\xFE");
  EXPECT_EQ(LoadBigEndian<int16_t>(out.data()), -2);
}

}  // namespace
}  // namespace throngdb
