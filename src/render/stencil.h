#pragma once

#include "switchback/render/relief.h"
#include "terrain/segments.h"

namespace switchback {

/// How much of each pixel some shapes cover. Where they overlap, they count once.
class Stencil {
 public:
  explicit Stencil(Picture& picture)
      : picture_(&picture), whole_{0, 0, picture.width, picture.height} {}

  /// `width` is in pixels of the screen.
  void stroke(const Polyline& line, double width) {
    width *= picture_->density;
    const Box frame = Box{{}, {whole_.cols - 1.0, whole_.rows - 1.0}}.grown(width);
    for (std::size_t i = std::min<std::size_t>(1, line.size() - 1); i < line.size(); ++i) {
      const Segment segment{pixel_of(line[std::max<std::size_t>(i, 1) - 1]), pixel_of(line[i])};
      const std::optional<Segment> seen = clipped(segment, frame);
      if (!seen) continue;
      // In short steps, so that the box around each stays small.
      const int steps = static_cast<int>(grid_length(seen->to - seen->from) / 8) + 1;
      for (int step = 0; step < steps; ++step) {
        const Box box =
            Box::around(Segment{seen->at(1.0 * step / steps), seen->at((step + 1.0) / steps)});
        for_each_cell(box.grown(width / 2).cells().clipped_to(whole_), [&](Cell pixel) {
          cover(pixel, width / 2 + 0.5 - seen->distance(centre_of(pixel)));
        });
      }
    }
  }

  void fill(const std::vector<Polyline>& rings) {
    std::vector<std::pair<int, double>> crossings;
    const auto ceiling = [](double value, int end) {
      return static_cast<int>(std::clamp<double>(std::ceil(value), 0, end));
    };
    for (const Polyline& ring : rings) {
      for (std::size_t i = 1; i < ring.size(); ++i) {
        const Segment edge{pixel_of(ring[i - 1]), pixel_of(ring[i])};
        const auto [top, bottom] = std::minmax(edge.from.row, edge.to.row);
        for (int row = ceiling(top, whole_.rows); row < ceiling(bottom, whole_.rows); ++row)
          crossings.emplace_back(
              row, edge.at((row - edge.from.row) / (edge.to.row - edge.from.row)).col);
      }
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 1; i < crossings.size(); i += 2) {
      for (int col = ceiling(crossings[i - 1].second, whole_.cols);
           col < ceiling(crossings[i].second, whole_.cols); ++col)
        cover({col, crossings[i].first}, 1);
    }
  }

  /// Lays the key's colour on what is covered, or on the rest, and starts afresh.
  void paint(const Key& key, bool inverted = false) {
    const Color color = key.color;
    bool is_seen = false;
    if (inverted) shares_.resize(whole_.cells());
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      Color shade = color;
      shade.alpha = static_cast<std::uint8_t>(static_cast<float>(color.alpha) *
                                              (inverted ? 1 - shares_[i] : shares_[i]));
      if (shade.alpha == 0) continue;
      picture_->pixels[i] = over(picture_->pixels[i], shade);
      is_seen = true;
    }
    if (is_seen) add_key(picture_->keys, key);
    shares_.clear();
  }

 private:
  [[nodiscard]] GridPoint pixel_of(GridPoint point) const {
    const GridPoint offset = point - picture_->first;
    return GridPoint{cross(offset, picture_->per_y), cross(picture_->per_x, offset)} *
           (1 / cross(picture_->per_x, picture_->per_y));
  }
  void cover(Cell pixel, double share) {
    shares_.resize(whole_.cells());
    float& held = shares_[whole_.index_of(pixel)];
    held = std::clamp(static_cast<float>(share), held, 1.0F);
  }

  Picture* picture_;
  Window whole_;
  std::vector<float> shares_;
};

}  // namespace switchback
