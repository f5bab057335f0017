#include "storage/format.h"

#include <algorithm>
#include <array>

#include "base/crc32c.h"

namespace throngdb::inline storage_layer {
namespace {

struct FileHeader {
  std::array<char, 8> magic;
  uint32_t version;
  FileRole role;
  uint64_t folder_id;
  uint32_t unused;
  uint32_t checksum;
};
static_assert(sizeof(FileHeader) == kFileHeaderBytes);

constexpr std::array<char, 8> kMagic = {'t', 'h', 'r', 'o', 'n', 'g', 'd', 'b'};

uint32_t ChecksumOf(const FileHeader& header) {
  return Crc32c(BytesOf(header).substr(0, offsetof(FileHeader, checksum)));
}

uint32_t PageChecksum(const char* page) {
  return Crc32c({page + sizeof(uint32_t), kPageBytes - sizeof(uint32_t)});
}

}  // namespace

std::string MakeFileHeader(FileRole role, uint64_t folder_id) {
  FileHeader header{kMagic, kFormatVersion, role, folder_id, 0, 0};
  header.checksum = ChecksumOf(header);
  return std::string(BytesOf(header));
}

bool IsIntactFileHeader(std::string_view bytes) {
  if (bytes.size() < sizeof(FileHeader)) return false;
  const auto header = Load<FileHeader>(bytes.data());
  return header.magic == kMagic && header.checksum == ChecksumOf(header);
}

uint64_t ReadFileHeader(std::string_view bytes, FileRole role, const std::string& path) {
  if (!IsIntactFileHeader(bytes)) throw DamagedFile(path, "its header is invalid");
  const auto header = Load<FileHeader>(bytes.data());
  if (header.version < kOldestFormatVersion || header.version > kFormatVersion) {
    throw Error(sqlstate::kFeatureNotSupported,
                "file \"{}\" has format version {}, but this throngdb reads versions {} to {}",
                path, header.version, kOldestFormatVersion, kFormatVersion)
        .Hint("Use the version of throngdb that wrote it, or a later one.");
  }
  if (header.role != role) throw DamagedFile(path, "it is another kind of file");
  return header.folder_id;
}

uint32_t FormatVersionOf(std::string_view header) {
  return Load<FileHeader>(header.data()).version;
}

void SealPage(char* page, FileId file, PageNo number, Lsn written_at) {
  Put(page, PageHeader{0, file, number, 0, written_at, PageLsn(page)});
  Put(page, PageChecksum(page));
}

bool IsSealedPage(const char* page) { return Load<uint32_t>(page) == PageChecksum(page); }

bool IsIntactPage(const char* page, FileId file, PageNo number) {
  const auto header = Load<PageHeader>(page);
  if (header.file == file && header.page == number) return IsSealedPage(page);
  return page[0] == 0 && std::equal(page + 1, page + kPageBytes, page);
}

Error DamagedFile(const std::string& path, std::string_view fault) {
  return {sqlstate::kDataCorrupted, "file \"{}\" is damaged: {}", path, fault};
}

}  // namespace throngdb::inline storage_layer
