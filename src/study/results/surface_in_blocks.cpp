#include <fmt/format.h>

#include <filesystem>
#include <random>
#include <ranges>
#include <regex>
#include <set>

#include "study/results/packing.h"
#include "switchback/export/writers.h"
#include "switchback/study/commands.h"
#include "switchback/study/parts.h"
#include "switchback/study/saving.h"
#include "text/strings.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

fs::path tile_folder(fs::path mosaic) { return mosaic.replace_extension().concat("_tiles"); }

}  // namespace

SurfaceInBlocks::SurfaceInBlocks(Study study, const Options& options, const std::string& path,
                                 int side, bool exact)
    : study_(std::move(study)),
      path_(fs::absolute(path)),
      inputs_(options.inputs(command_named("surface").options)),
      rounds_(study_.resources().run([&] { return begin(options, side, exact); })),
      run_(std::random_device()()) {
  std::error_code error;
  fs::create_directory(tile_folder(path_), error);
}

std::string SurfaceInBlocks::tile_name(Window cells) const {
  return tile_folder(path_).filename() /
         fmt::format("r{}_c{}_{:08x}-{}.tif", cells.row, cells.col, run_, rounds_.round_count());
}

void SurfaceInBlocks::remove_unused_tiles() const {
  static const std::regex ours(R"(r\d+_c\d+_[0-9a-f]{8}-\d+\.tif|\.switchback-.{6})");
  std::set<fs::path> used;
  for (const auto& [first, tile] : tiles_) used.insert(fs::path(tile.second).filename());
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(tile_folder(path_), ignored)) {
    if (!used.contains(file.filename()) && std::regex_match(file.filename().string(), ours))
      fs::remove_all(file, ignored);
  }
}

BlockRounds SurfaceInBlocks::begin(const Options& options, int side, bool exact) {
  OptionTable table = command_named("surface").options;
  std::erase_if(table, [](const OptionInfo& row) {
    return !std::ranges::contains(std::array{"from", "start_cost", "reverse", "max_cost"},
                                  row.name);
  });
  options.check(table);
  if (!options.has("from")) throw OptionError("give one or more sources with `from`");
  if (extension_of(path_) != ".vrt")
    throw InputError(path_ + ": a surface in blocks is written as a .vrt");
  reserve_outputs(study_, {path_}, inputs_);
  std::vector<Source> sources = study_.all_sources(options, notes_);
  const SearchSpace space = study_.space_for_sources(sources, notes_);
  if (exact && space.has_fans()) {
    throw OptionError(
        "`neighbors` must be a number, such as 80, for an exact surface in blocks under a grade "
        "limit; "
        "in free directions it is an estimate that the borders change a little, so turn `exact` "
        "off to accept that");
  }
  return {space, sources, study_.surface_options(options), side};
}

std::vector<std::string> SurfaceInBlocks::next_round() {
  std::vector<std::string> tasks;
  for (const BlockTask& task : rounds_.next_round()) {
    const std::string tile = fs::path(path_).parent_path() / tile_name(task.cells);
    tasks.push_back(
        Packer()(tile, inputs_, task.cells, task.options, task.rules, task.seeds).take());
  }
  if (tasks.empty()) remove_unused_tiles();
  return tasks;
}

void SurfaceInBlocks::accept(std::span<const std::string> answers) {
  std::vector<std::string> replaced;
  for (const std::string& answer : answers) {
    Unpacker in(answer);
    const auto cells = in.next<Window>();
    rounds_.accept(cells, in.next<std::vector<Terminal>>());
    replaced.push_back(
        std::exchange(tiles_[{cells.row, cells.col}], {cells, tile_name(cells)}).second);
  }
  OutputFile file(path_);
  write_mosaic(file, study_.georeference(),
               std::ranges::to<std::vector>(std::views::values(tiles_)),
               study_.options().traveller.model.unit());
  file.commit();
  std::error_code ignored;
  for (const std::string& tile : replaced) {
    if (!tile.empty()) fs::remove(fs::path(path_).parent_path() / tile, ignored);
  }
}

std::string solve_packed_block(const Study& study, std::string_view task, const Control& control) {
  std::string tile;
  std::vector<std::string> inputs;
  BlockTask block;
  Unpacker{task}(tile, inputs, block.cells, block.options, block.rules, block.seeds);
  inputs.append_range(study.inputs());
  return study.resources().run([&] {
    OutputFile file(tile, inputs);
    const BlockAnswer answer =
        solve_block(study.space_on(study.terrain().with_rules(block.rules)), block, control);
    write_tile(file, study.georeference(), answer.costs, block.cells,
               study.options().traveller.model.unit());
    file.commit();
    return Packer()(block.cells, answer.border).take();
  });
}

}  // namespace switchback
