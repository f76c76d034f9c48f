#include "switchback/text/typed_point.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>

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

/// The centre of a square such as "es 945 892". Its row repeats every 2,000 km, so the band of
/// latitude says which is meant.
std::optional<TypedPoint> in_mgrs_square(TypedPoint point, int band, std::string text) {
  constexpr std::string_view letters = "abcdefghjklmnpqrstuvwxyz";
  std::erase(text, ' ');
  const std::size_t digits = (text.size() - 2) / 2;
  if (text.size() < 4 || text.size() % 2 != 0 || digits > 5 ||
      text.find_first_not_of("0123456789", 2) != std::string::npos)
    return std::nullopt;
  const std::size_t column =
      letters.substr(std::size_t{8} * ((point.utm_zone - 1) % 3), 8).find(text[0]);
  const std::size_t row = letters.substr(0, 20).find(text[1]);
  if (column == std::string_view::npos || row == std::string_view::npos) return std::nullopt;
  const auto within = [&](std::size_t first) {
    return (std::stod(text.substr(first, digits)) + 0.5) * 1e5 / std::pow(10, digits);
  };
  point.x = 1e5 * static_cast<double>(column + 1) + within(2);
  point.y = 1e5 * static_cast<double>((row + (point.utm_zone % 2 == 0 ? 15 : 0)) % 20) +
            within(2 + digits);
  const double middle_of_band = (8 * band - 76) * 111'000.0 + (point.is_south ? 1e7 : 0);
  point.y += 2e6 * std::round((middle_of_band - point.y) / 2e6);
  return point;
}

std::optional<TypedPoint> parse_zoned(std::string_view text) {
  constexpr std::string_view bands = "cdefghjklmnpqrstuvwx";
  take(text, {"utm", "mgrs"});
  const std::size_t digits = text.find_first_not_of("0123456789");
  if (digits == 0 || digits > 2) return std::nullopt;
  TypedPoint point{.utm_zone = std::stoi(std::string(text.substr(0, digits)))};
  text = trimmed(text.substr(digits));
  const std::size_t band = text.empty() ? std::string_view::npos : bands.find(text.front());
  if (point.utm_zone < 1 || point.utm_zone > 60 || band == std::string_view::npos)
    return std::nullopt;
  point.is_south = bands[band] < 'n';
  text.remove_prefix(1);
  take(text, {","});
  if (!text.empty() && text.front() >= 'a')
    return in_mgrs_square(point, static_cast<int>(band), std::string(text));
  const auto take_metres = [&text](std::initializer_list<std::string_view> marks) {
    const std::size_t length = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::optional<double> metres = to_number(text.substr(0, length));
    text.remove_prefix(length);
    take(text, marks);
    take(text, {",", ";"});
    return metres;
  };
  const auto x = take_metres({"me", "e"});
  const auto y = take_metres({"mn", "n"});
  if (!x || !y || !text.empty() || *x < 1e5 || *x > 9e5 || *y > 1e7) return std::nullopt;
  point.may_be_north = bands[band] == 's';
  point.is_south = point.is_south || point.may_be_north;
  std::tie(point.x, point.y) = std::pair(*x, *y);
  return point;
}

}  // namespace

std::optional<TypedPoint> parse_point(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  if (const std::size_t col = lower.find(",col=");
      lower.starts_with("row=") && col != std::string::npos) {
    const auto cell = parse_plain(lower.substr(col + 5) + "," + lower.substr(4, col - 4));
    return cell.transform(
        [](TypedPoint at) { return TypedPoint{.x = at.x, .y = at.y, .is_cell = true}; });
  }
  const auto plain = parse_plain(lower);
  const auto lettered = plain ? plain : parse_lettered(lower);
  return lettered ? lettered : parse_zoned(lower);
}

}  // namespace switchback
