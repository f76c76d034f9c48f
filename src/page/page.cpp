#include "switchback/page/page.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "base/parallel.h"
#include "export/escaping.h"
#include "page/model.h"
#include "page/packing.h"
#include "page/web.h"

#include "switchback/export/formats.h"

namespace switchback {
namespace {

// With CesiumJS (2.4 MB) and the heights (1.6 MB at most), these keep a page under 12 MB.
constexpr std::size_t most_picture_bytes = 2'500'000;
constexpr std::size_t most_result_bytes = 2'000'000;
constexpr std::size_t most_download_bytes = 1'500'000;

/// The file as a command would write it, deflated; or nothing if it is too large.
std::string download(const OutputFile& page, const MapContent& content,
                     const std::string& extension) {
  constexpr std::size_t most_points = 200'000;
  std::size_t points = 0;
  for (const Plan& plan : content.plans) points += plan.route ? plan.route->points.size() : 0;
  if (points > most_points) return {};
  const OutputFile file(
      std::filesystem::path(page.temporary_path()).replace_filename("data" + extension), {},
      page.recipe());
  content.write_data(file);
  std::ifstream written(file.temporary_path(), std::ios::binary);
  const std::string packed = deflated(std::string(std::istreambuf_iterator<char>(written), {}));
  return packed.size() <= most_download_bytes ? packed : "";
}

std::string packed_json(const nlohmann::json& value) {
  return deflated(value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

/// Base64, which cannot end its element.
std::string block(std::string_view id, std::string_view text) {
  return fmt::format("<script type=\"text/plain\" id=\"{}\">{}</script>\n", id, text);
}

std::string result_block(const OutputFile& file, const Georeference& dem, const Frame& frame,
                         const Backdrop& backdrop, const MapContent& content) {
  std::string packed;
  for (std::size_t most_points = 120'000;
       most_points > 100 && (packed.empty() || packed.size() > most_result_bytes);
       most_points /= 2) {
    nlohmann::json result = describe_result(frame, backdrop, content, most_points);
    result["recipe"] = file.recipe().text();
    result["north"] = dem.true_north_at(frame.origin());
    result["contours"] = contour_caption(backdrop.contour_interval_m);
    packed = packed_json(result);
  }
  if (packed.size() > most_result_bytes)
    throw InputError(file.path() + ": the names and notes are too long for a page");
  return block("result", packed);
}

}  // namespace

void write_page(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                const MapContent& content, const Control& control) {
  constexpr double longest_side = 1024;
  check_format(file, dem, {Content::map});
  Frame frame(dem, content, 0.32);
  const double metres = std::max(frame.width_m(), frame.height_m()) / longest_side;
  frame.lay_out(std::max(8.0, frame.width_m() / metres), std::max(8.0, frame.height_m() / metres),
                metres);
  const Backdrop backdrop(frame, 2, dem, terrain, content, control);

  std::array<std::string, 3> blocks;
  const std::array<std::function<std::string()>, 3> makers{
      [&] { return block("picture", to_jpeg(backdrop.picture, most_picture_bytes)); },
      [&] { return block("ground", packed_json(describe_ground(frame, backdrop, terrain))); },
      [&] {
        return result_block(file, dem, frame, backdrop, content) +
               block("cesium", to_base64(web::cesium));
      }};
  share_out(blocks.size(), [&](std::size_t i) { blocks.at(i) = makers.at(i)(); });
  // The mark keeps a name that runs from right to left apart from the figures after it.
  std::string title = title_of(content);
  if (const std::size_t colon = title.find(": "); colon != std::string::npos)
    title.insert(colon, "\u200E");
  std::string downloads;
  if (content.write_data) {
    const std::string geojson = download(file, content, ".geojson");
    // The GPX of areas has the same vertices, and is slow to write only to be dropped.
    const bool may_fit = !geojson.empty() || content.costs == nullptr;
    if (dem.is_earth()) downloads = block("gpx", may_fit ? download(file, content, ".gpx") : "");
    downloads += block("geojson", geojson);
  }
  file.write(fmt::format(fmt::runtime(web::html), fmt::arg("title", xml_text(title)),
                         fmt::arg("style", web::style),
                         fmt::arg("licence", xml_text(std::string(web::cesium_licence))),
                         fmt::arg("data", blocks[0] + blocks[1] + blocks[2] + downloads),
                         fmt::arg("script", web::script)));
}

}  // namespace switchback
