#include "switchback/base/error.h"

namespace switchback {

Error::Error(const std::string& message, ErrorCode code)
    : std::runtime_error(message), code_(code) {
  const std::size_t open = message.find('`');
  const std::size_t close = message.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", open + 1);
  if (open != std::string::npos && close != std::string::npos && message[close] == '`')
    option_ = message.substr(open + 1, close - open - 1);
}

}  // namespace switchback
