#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace switchback {

enum class ErrorCode : std::uint8_t {
  bad_option,    ///< A value that cannot be read, or options that do not go together.
  bad_input,     ///< A file, or data in memory.
  stop_outside,  ///< Off the terrain.
  stop_blocked,
  memory_limit,
  cannot_write,
  unavailable,  ///< The system lacks something, such as a display.
  cancelled,
};

/// Base of the exceptions that the library throws. The message is written for the end user. Like
/// notes and reasons, it names an option in backticks, `max_grade`, for a front end to respell.
class Error : public std::runtime_error {
 public:
  Error(const std::string& message, ErrorCode code);

  [[nodiscard]] ErrorCode code() const { return code_; }
  /// The option whose value or file is at fault, else the first that the message names; or empty.
  [[nodiscard]] const std::string& option() const { return option_; }
  void set_option(std::string_view option) { option_ = option; }

 private:
  ErrorCode code_;
  std::string option_;
};

/// A file, option or stop that cannot be used as given.
class InputError : public Error {
 public:
  explicit InputError(const std::string& message, ErrorCode code = ErrorCode::bad_input)
      : Error(message, code) {}
};

class OptionError : public InputError {
 public:
  explicit OptionError(const std::string& message) : InputError(message, ErrorCode::bad_option) {}
};

/// A stop that is off the terrain or on a blocked cell.
class StopError : public InputError {
 public:
  explicit StopError(const std::string& message, ErrorCode code = ErrorCode::stop_outside)
      : InputError(message, code) {}
};

/// The machine could not do the work: a full disk, the memory limit, no display.
class ResourceError : public Error {
 public:
  explicit ResourceError(const std::string& message, ErrorCode code = ErrorCode::cannot_write)
      : Error(message, code) {}
};

/// The caller's stop token was triggered.
class Cancelled : public Error {
 public:
  Cancelled() : Error("interrupted", ErrorCode::cancelled) {}
};

/// Returns what `work` does. An InputError that it throws concerns `option`.
template <class Work>
decltype(auto) concerning(std::string_view option, const Work& work) {
  try {
    return work();
  } catch (InputError& error) {
    error.set_option(option);
    throw;
  }
}

}  // namespace switchback
