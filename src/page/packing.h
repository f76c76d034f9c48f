#pragma once

// Bytes as text for a page.

#include <string>
#include <string_view>

#include "switchback/render/relief.h"

namespace switchback {

std::string to_base64(std::string_view bytes);
/// In zlib's format, and then as base64.
std::string deflated(std::string_view bytes);
/// Of an opaque picture, as base64. The quality is as high as `most_bytes` of that allow.
std::string to_jpeg(const Picture& picture, std::size_t most_bytes);

}  // namespace switchback
