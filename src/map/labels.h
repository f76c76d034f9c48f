#pragma once

#include "map/scene.h"

namespace switchback {

struct Label {
  Pixel at;
  std::string words;
  Lettering style;
};

/// Finds room on a map for text. Each label keeps clear of those before it.
class Labels {
 public:
  explicit Labels(const Frame& frame);

  void keep_clear(std::span<const Pixel> line, double width);
  void keep_clear(const Area& area);

  /// On the first side of a mark that has room. One that `is_needed` may cover a line instead.
  void add_beside(Pixel mark, double radius, const std::string& words, Lettering style,
                  bool is_needed);
  /// On each isochrone of a surface, where it is straightest.
  void add_isolines(const Backdrop& backdrop, const MapContent& content);
  /// The same for each fifth contour.
  void add_contours(const Backdrop& backdrop);

  [[nodiscard]] const std::vector<Label>& placed() const { return placed_; }

 private:
  /// What lies on a patch of the map; the later matters more.
  enum class Use : std::uint8_t { nothing, line, text };

  /// Places it unless it would leave the map, or cover more than `may_cover`.
  bool claim(const Label& label, double width, Use may_cover);
  void mark(Pixel at, Use use);
  /// `labels` has the words and the style for each of the rising levels.
  void add_levels(const HeightGrid& values, const std::vector<double>& levels,
                  std::vector<Label> labels, bool is_needed);

  const Frame* frame_;
  Window patches_;
  std::vector<Use> uses_;
  std::vector<Label> placed_;
};

}  // namespace switchback
