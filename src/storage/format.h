// What all files and pages start with. docs/file-format.md describes every byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"
#include "base/ids.h"

namespace throngdb::inline storage_layer {

// A file keeps the version that it was created with, so one folder may have several.
inline constexpr uint32_t kFormatVersion = 2;
inline constexpr uint32_t kOldestFormatVersion = 1;
inline constexpr size_t kPageBytes = 8192;

enum class FileRole : uint32_t {
  kControl = 1,
  kLog = 2,
  kDoubleWrite = 3,
  kPages = 4,
  kArchive = 5
};

inline constexpr size_t kFileHeaderBytes = 32;

// `folder_id` ties a file to its data folder.
std::string MakeFileHeader(FileRole role, uint64_t folder_id);
bool IsIntactFileHeader(std::string_view bytes);
// Returns the folder id. Throws, naming `path`, unless the header is readable and for `role`.
uint64_t ReadFileHeader(std::string_view bytes, FileRole role, const std::string& path);
// Of an intact header.
uint32_t FormatVersionOf(std::string_view header);

// Page 0 of a file holds its file header. Every other page starts with this, or is all zeros.
struct PageHeader {
  uint32_t checksum;  // Of the rest of the page.
  FileId file;
  PageNo page;
  uint32_t unused;
  Lsn written_at;  // The end of the log when this copy was taken.
  Lsn lsn;         // The end of the last record that changed the page.
};
inline constexpr size_t kPageHeaderBytes = sizeof(PageHeader);
static_assert(kPageHeaderBytes == 32);

inline Lsn PageLsn(const char* page) { return Load<Lsn>(page + offsetof(PageHeader, lsn)); }
inline void SetPageLsn(char* page, Lsn lsn) { Put(page + offsetof(PageHeader, lsn), lsn); }

// Completes the header of a copy that is about to be written.
void SealPage(char* page, FileId file, PageNo number, Lsn written_at);
bool IsSealedPage(const char* page);
// Whether it was sealed for this place, or never written.
bool IsIntactPage(const char* page, FileId file, PageNo number);

Error DamagedFile(const std::string& path, std::string_view fault);

constexpr Lsn operator+(Lsn lsn, uint64_t bytes) { return Lsn{Raw(lsn) + bytes}; }
constexpr uint64_t operator-(Lsn later, Lsn earlier) { return Raw(later) - Raw(earlier); }

}  // namespace throngdb::inline storage_layer
