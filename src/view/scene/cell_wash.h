#pragma once

#include <osg/Texture2D>

#include "switchback/render/color.h"
#include "switchback/render/height_grid.h"

namespace switchback::view {

/// A colour for each cell of a window, laid over the ground. It can change every frame, where
/// painting the patches again could not.
class CellWash {
 public:
  /// Transparent all over. In a very large window, several cells share a texel.
  explicit CellWash(Window cells = {0, 0, 1, 1}) : texture_(new osg::Texture2D) {
    constexpr int longest_side = 2048;
    while (std::max(cells.cols, cells.rows) / step_ > longest_side) step_ *= 2;
    texels_ = samples_covering(cells, step_).grown(1);  // The rim stays clear, and repeats outward.
    texture_->setImage(new osg::Image);
    texture_->getImage()->allocateImage(texels_.cols, texels_.rows, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    texture_->setResizeNonPowerOfTwoHint(false);
    for (const auto filter : {osg::Texture::MIN_FILTER, osg::Texture::MAG_FILTER})
      texture_->setFilter(filter, osg::Texture::NEAREST);
    for (const auto wrap : {osg::Texture::WRAP_S, osg::Texture::WRAP_T})
      texture_->setWrap(wrap, osg::Texture::CLAMP_TO_EDGE);
    clear();
  }

  void clear() {
    std::fill_n(colors(), texels_.cells(), Color{0, 0, 0, 0});
    texture_->getImage()->dirty();
  }
  /// The cell is inside the window.
  void set(Cell cell, Color color) {
    colors()[texels_.index_of({cell.col / step_, cell.row / step_})] = color;
    texture_->getImage()->dirty();
  }

  [[nodiscard]] osg::Texture2D* texture() const { return texture_.get(); }
  /// Scale (x, y) and offset (z, w) from cells past `origin` to texture coordinates.
  [[nodiscard]] osg::Vec4 placing(Cell origin) const {
    const double cols = static_cast<double>(texels_.cols) * step_;
    const double rows = static_cast<double>(texels_.rows) * step_;
    return osg::Vec4d(1 / cols, 1 / rows, (origin.col + 0.5 - texels_.col * step_) / cols,
                      (origin.row + 0.5 - texels_.row * step_) / rows);
  }

 private:
  Color* colors() { return reinterpret_cast<Color*>(texture_->getImage()->data()); }

  int step_ = 1;
  Window texels_;
  osg::ref_ptr<osg::Texture2D> texture_;
};

}  // namespace switchback::view
