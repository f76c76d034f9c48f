#include "map/legend.h"

namespace switchback {
namespace {

constexpr int ramp_width = 160;
constexpr double swatch_width = 20;

std::string lead_of(const RampKey& ramp) { return ramp.title + "  " + ramp.low; }

}  // namespace

Legend::Legend(std::vector<RampKey> ramps, std::vector<Key> keys, double width, int most_rows)
    : ramps_(std::move(ramps)), keys_(std::move(keys)) {
  for (flow(width); height() > most_rows * row_height && style_.size > 6; flow(width))
    --style_.size;
}

void Legend::flow(double width) {
  places_.clear();
  Pixel next;
  const auto place = [&](double needed) {
    if (next.x > 0 && next.x + needed > width) next = {0, next.y + row_height};
    places_.push_back(next);
    next.x += needed + 1.7 * style_.size;
  };
  for (const RampKey& ramp : ramps_)
    place(text_width(lead_of(ramp) + ramp.high, style_) + ramp_width + 12);
  for (const Key& key : keys_) place(swatch_width + 6 + text_width(key.name, style_));
}

void Legend::draw(Canvas& canvas, Pixel corner) const {
  auto place = places_.begin();
  const auto next = [&] {
    const Pixel at = *place++;
    return Pixel{corner.x + at.x, corner.y + at.y + row_height / 2};
  };
  for (const RampKey& ramp : ramps_) {
    const Pixel at = next();
    canvas.text(at, lead_of(ramp), style_);
    const double left = std::round(at.x + text_width(lead_of(ramp), style_) + 6);
    for (int x = 0; x < ramp_width; ++x)
      canvas.box({left + x, at.y - 5, 2, 10}, (*ramp.ramp)(1.0 * x / (ramp_width - 1)));
    canvas.text({left + ramp_width + 6, at.y}, ramp.high, style_);
  }
  for (const Key& key : keys_) {
    const Pixel at = next();
    const Area swatch{at.x, at.y - 6, swatch_width, 12};
    if (key.is_line) canvas.line(at, {swatch.right(), at.y}, key.color, 3);
    if (!key.is_line) canvas.box(swatch, key.color);
    if (!key.is_line) canvas.frame(swatch, ink::grey, 0.5);
    canvas.text({swatch.right() + 6, at.y}, key.name, style_);
  }
}

double draw_scale_bar(Canvas& canvas, Pixel start, double metres_per_pixel) {
  const auto [metres, words] = round_scale(160 * metres_per_pixel);
  const double length = metres / metres_per_pixel;
  canvas.text(start, "0", {13});
  const Area bar{start.x + 14, start.y - 3, length, 6};
  for (const double part : {0.0, 0.5})
    canvas.box({bar.left + part * length, bar.top, length / 4, bar.height}, ink::black);
  canvas.frame(bar, ink::black, 1);
  canvas.text({bar.right() + 6, start.y}, words, {13});
  return bar.right() + 6 + text_width(words, {13});
}

}  // namespace switchback
