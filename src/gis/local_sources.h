#pragma once

#include <string>

namespace switchback {

/// Keeps a local file off the network while GDAL opens it, where the current Resources ask for that
/// and the kernel does not see to it.
class LocalSources {
 public:
  /// Throws InputError if the file, or any that it leads GDAL to, is remote or in a format that
  /// could name something remote.
  explicit LocalSources(const std::string& path);
  LocalSources(const LocalSources&) = delete;
  LocalSources& operator=(const LocalSources&) = delete;
  ~LocalSources();

  /// The drivers that may open it, ending with null; or null for all.
  [[nodiscard]] const char* const* drivers() const;

 private:
  bool is_guarding_;
};

}  // namespace switchback
