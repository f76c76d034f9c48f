#include "switchback/export/output_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <set>
#include <utility>

#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

std::mutex folders_mutex;
std::set<std::string> folders;

std::string last_error() { return std::generic_category().message(errno); }

/// The files that are written with `target`, or that describe the file it replaces.
std::vector<fs::path> companions_of(const fs::path& target) {
  std::vector<fs::path> paths;
  if (extension_of(target) == ".shp") {
    for (const char* extension : {".shx", ".dbf", ".prj", ".cpg", ".qix", ".sbn", ".sbx"}) {
      paths.push_back(fs::path(target).replace_extension(extension));
    }
  } else if (extension_of(target).starts_with(".tif")) {
    paths = {target.string() + ".aux.xml", target.string() + ".ovr"};
  }
  return paths;
}

void refuse_inputs(const fs::path& target, const std::string& path,
                   const std::vector<std::string>& inputs) {
  std::error_code error;
  std::vector<fs::path> replaced = companions_of(target);
  replaced.push_back(target);
  for (const fs::path& file : replaced) {
    const auto input = std::ranges::find_if(
        inputs, [&](const std::string& one) { return fs::equivalent(file, one, error); });
    if (input != inputs.end()) {
      throw InputError(fmt::format("{}: writing it would replace the input {}; choose another name",
                                   path, *input));
    }
  }
}

}  // namespace

OutputFile::OutputFile(std::string path, const std::vector<std::string>& inputs, Recipe recipe)
    : path_(std::move(path)), recipe_(std::move(recipe)) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path_, error), error);
  if (error)
    throw InputError(
        fmt::format("{}: cannot be written ({}); choose another name", path_, error.message()));
  if (fs::exists(target, error) &&
      (!fs::is_regular_file(target, error) || access(target.c_str(), W_OK) != 0)) {
    throw InputError(
        fmt::format("{}: is a folder, a device or read-only; choose another name", path_));
  }
  refuse_inputs(target, path_, inputs);
  target_ = target;
  std::string folder = target.parent_path() / ".switchback-XXXXXX";
  const std::lock_guard lock(folders_mutex);
  if (mkdtemp(folder.data()) == nullptr) {
    if (errno == ENOSPC || errno == EDQUOT)
      throw ResourceError(
          fmt::format("{}: cannot be written ({}); free some space", path_, last_error()));
    throw InputError(
        fmt::format("{}: cannot be written ({}); choose a folder that exists and is writable",
                    path_, last_error()));
  }
  folder_ = *folders.insert(folder).first;
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      recipe_(std::move(other.recipe_)),
      target_(std::move(other.target_)),
      folder_(std::exchange(other.folder_, {})) {}

OutputFile::~OutputFile() {
  if (folder_.empty()) return;
  const std::lock_guard lock(folders_mutex);
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
  folders.erase(folder_);
}

std::string OutputFile::extension() const { return extension_of(path_); }

std::string OutputFile::temporary_path() const { return folder_ / fs::path(target_).filename(); }

void OutputFile::write(std::string_view bytes, const std::string& extension) const {
  const fs::path path = extension.empty() ? fs::path(temporary_path())
                                          : fs::path(temporary_path()).replace_extension(extension);
  put(bytes, path, "wb");
}

void OutputFile::append(std::string_view bytes) const { put(bytes, temporary_path(), "ab"); }

void OutputFile::put(std::string_view bytes, const std::string& path, const char* mode) const {
  std::FILE* file = std::fopen(path.c_str(), mode);
  const bool written =
      file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file == nullptr || std::fclose(file) != 0 || !written) {
    throw ResourceError(
        fmt::format("{}: could not be written ({}); free some space or choose another folder",
                    path_, last_error()));
  }
}

void OutputFile::commit() {
  const std::lock_guard lock(folders_mutex);
  try {
    const std::vector<fs::path> files{fs::directory_iterator(folder_), fs::directory_iterator()};
    std::error_code ignored;
    if (fs::exists(target_))
      fs::permissions(temporary_path(), fs::status(target_).permissions(), ignored);
    for (const fs::path& stale : companions_of(target_)) {
      if (!fs::exists(folder_ / stale.filename())) fs::remove(stale, ignored);
    }
    for (const fs::path& file : files)
      fs::rename(file, fs::path(target_).parent_path() / file.filename());
  } catch (const fs::filesystem_error& error) {
    throw ResourceError(
        fmt::format("{}: could not be put in place ({})", path_, error.code().message()));
  }
}

void OutputFile::discard_all() {
  const std::lock_guard lock(folders_mutex);
  std::error_code ignored;
  for (const std::string& folder : folders) fs::remove_all(folder, ignored);
}

}  // namespace switchback
