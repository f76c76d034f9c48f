#pragma once

#include <memory>
#include <span>

#include "design/ground/section.h"
#include "design/track.h"

namespace switchback {

/// The places that one stop may be at.
using Places = std::vector<PlanePoint>;

/// Tells the search roughly what the rest of the line will cost.
class Guide {
 public:
  struct Outlook {
    /// From the height `height_m`; infinity if there is no way on.
    double cost = infinity;
    double height_m = 0;
    /// What each metre above that saves.
    double height_price = 0;
    /// To pass on to the next step.
    double along_m = 0;

    [[nodiscard]] double cost_from(double height) const {
      return std::max(cost - height_price * (height - height_m), cost / 2);
    }
  };

  virtual ~Guide() = default;

  [[nodiscard]] virtual int legs() const = 0;
  [[nodiscard]] virtual Outlook outlook(PlanePoint point, int leg, double along_m) = 0;
  /// The stop that ends the leg, as seen from here.
  [[nodiscard]] virtual std::optional<PlanePoint> target(PlanePoint point, int leg,
                                                         double along_m) = 0;
  /// If blocked ground parts two stops, the nearest that a way from one comes to the other.
  [[nodiscard]] virtual std::optional<PlanePoint> dead_end() const { return std::nullopt; }
};

/// A field of costs back from the last stop. It prices side slope, and steep ground at its
/// switchbacks, but knows nothing of headings. Each step of `effort` makes it finer and wider.
std::unique_ptr<Guide> guide_through(Site& site, const Rules& rules, const SectionTable& sections,
                                     std::span<const Places> stops, int effort,
                                     const Control& control);

/// Leads along a drawn line, which must outlive it.
std::unique_ptr<Guide> guide_along(DrawnLine& line, const Rules& rules);

}  // namespace switchback
