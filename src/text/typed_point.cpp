#include "switchback/text/typed_point.h"

#include <algorithm>
#include <cmath>

#include "text/strings.h"

namespace switchback {
namespace {

bool take(std::string_view& text, std::initializer_list<std::string_view> marks) {
  text = trimmed(text);
  const auto* const mark =
      std::ranges::find_if(marks, [&](std::string_view one) { return text.starts_with(one); });
  if (mark != marks.end()) text = trimmed(text.substr(mark->size()));
  return mark != marks.end();
}

char take_letter(std::string_view& text) {
  const char letter = text.empty() ? '\0' : text.front();
  return take(text, {"n", "s", "e", "w"}) ? letter : '\0';
}

struct Angle {
  double degrees = 0;
  char hemisphere = 0;
};

/// Degrees, then perhaps minutes and seconds, with the hemisphere before or after.
std::optional<Angle> take_angle(std::string_view& text) {
  text = trimmed(text);
  Angle angle{0, take_letter(text)};
  // "8e 46n" is not 8 with an exponent.
  const auto take_part = [&text]() -> std::optional<double> {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
    const std::size_t length = digits.size();
    const std::optional<double> part = take_number(digits);
    if (!part || !digits.empty()) return std::nullopt;
    text.remove_prefix(length);
    return part;
  };
  const auto degrees = take_part();
  if (!degrees) return std::nullopt;
  angle.degrees = *degrees;
  take(text, {"°", "º", "deg", "d", ":"});
  for (const double per_degree : {60.0, 3600.0}) {
    const auto part = take_part();
    if (!part) break;
    if (*part >= 60) return std::nullopt;
    angle.degrees += *part / per_degree;
    take(text, {"''", "\"", "″", "”", "'", "′", "’", ":"});
  }
  if (angle.hemisphere == 0) angle.hemisphere = take_letter(text);
  if (angle.hemisphere == 's' || angle.hemisphere == 'w') angle.degrees = -angle.degrees;
  return angle.hemisphere == 0 ? std::nullopt : std::optional(angle);
}

std::optional<TypedPoint> parse_lettered(std::string_view text) {
  auto first = take_angle(text);
  take(text, {",", ";"});
  auto second = take_angle(text);
  if (!first || !second || !text.empty()) return std::nullopt;
  const auto is_latitude = [](const Angle& angle) {
    return angle.hemisphere == 'n' || angle.hemisphere == 's';
  };
  if (is_latitude(*first)) std::swap(first, second);
  if (is_latitude(*first) || !is_latitude(*second)) return std::nullopt;
  if (std::abs(first->degrees) > 360 || std::abs(second->degrees) > 90) return std::nullopt;
  return TypedPoint{first->degrees, second->degrees, true};
}

std::optional<TypedPoint> parse_plain(std::string_view text) {
  const auto x = take_number(text);
  const std::size_t before = text.size();
  take(text, {"°"});
  take(text, {",", ";"});
  const bool separated = text.size() < before;
  const auto y = take_number(text);
  take(text, {"°"});
  return x && y && separated && text.empty() ? std::optional(TypedPoint{*x, *y}) : std::nullopt;
}

}  // namespace

std::optional<TypedPoint> parse_point(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  const auto plain = parse_plain(lower);
  return plain ? plain : parse_lettered(lower);
}

}  // namespace switchback
