#pragma once

#include <stdexcept>

namespace switchback {

/// Base of the exceptions that the library throws. The message is written for the end user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file, option or stop that cannot be used as given.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A stop that is off the terrain or on a blocked cell.
class StopError : public InputError {
 public:
  using InputError::InputError;
};

/// The machine could not do the work: a full disk, the memory limit, no display.
class ResourceError : public Error {
 public:
  using Error::Error;
};

/// The caller's stop token was triggered.
class Cancelled : public Error {
 public:
  Cancelled() : Error("interrupted") {}
};

}  // namespace switchback
