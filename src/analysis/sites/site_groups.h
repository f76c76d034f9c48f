#pragma once

#include <numeric>
#include <vector>

namespace switchback {

/// Which sites are joined so far.
class SiteGroups {
 public:
  explicit SiteGroups(std::size_t sites) : leaders_(sites), count_(sites) {
    std::iota(leaders_.begin(), leaders_.end(), std::size_t{0});
  }

  /// The site that stands for its group.
  std::size_t leader(std::size_t site) {
    while (leaders_[site] != site) site = leaders_[site] = leaders_[leaders_[site]];
    return site;
  }
  /// False if they were in one group already.
  bool join(std::size_t a, std::size_t b) {
    if (leader(a) == leader(b)) return false;
    leaders_[leader(a)] = leader(b);
    --count_;
    return true;
  }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  std::vector<std::size_t> leaders_;
  std::size_t count_;
};

}  // namespace switchback
