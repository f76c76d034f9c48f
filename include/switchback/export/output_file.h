#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "switchback/text/recipe.h"

namespace switchback {

/// A file that appears whole or not at all. It is written in a temporary folder beside its place,
/// and commit() moves it there. Otherwise any existing file stays as it was.
class OutputFile {
 public:
  /// Throws InputError if the file could not be put there, or would replace one of `inputs`.
  explicit OutputFile(std::string path, const std::vector<std::string>& inputs = {},
                      Recipe recipe = {});
  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// What the file records, if its format has a place for that.
  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  /// In lower case, with its dot.
  [[nodiscard]] std::string extension() const;
  /// Where to write. Files made beside this one, such as a Shapefile's parts, move with it.
  [[nodiscard]] std::string temporary_path() const;

  /// Writes the file, or with an `extension` the one beside it. Throws ResourceError.
  void write(std::string_view bytes, const std::string& extension = {}) const;
  /// Adds to the end of the file. Throws ResourceError.
  void append(std::string_view bytes) const;
  /// Throws ResourceError.
  void commit();

  /// Removes the temporary folder of every OutputFile, for a process that must exit at once.
  static void discard_all();

 private:
  void put(std::string_view bytes, const std::string& path, const char* mode) const;

  std::string path_;
  Recipe recipe_;
  std::string target_;
  std::string folder_;
};

}  // namespace switchback
