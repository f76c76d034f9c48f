#include <fmt/format.h>

#include <filesystem>

#include "study/results/packing.h"
#include "switchback/export/writers.h"
#include "switchback/study/commands.h"
#include "switchback/study/parts.h"
#include "switchback/study/saving.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// From the folder of the VRT.
std::filesystem::path tile_name(const std::filesystem::path& mosaic, Window cells) {
  return fmt::format("{}_tiles/r{}_c{}.tif", mosaic.stem().string(), cells.row, cells.col);
}

}  // namespace

SurfaceInBlocks::SurfaceInBlocks(Study study, const Options& options, const std::string& path,
                                 int side)
    : study_(std::move(study)),
      path_(std::filesystem::absolute(path)),
      inputs_(options.inputs(command_named("surface").options)),
      rounds_(study_.resources().run([&] { return begin(options, side); })) {
  std::error_code error;
  const std::filesystem::path mosaic(path_);
  std::filesystem::create_directory(mosaic.parent_path() / tile_name(mosaic, {}).parent_path(),
                                    error);
}

BlockRounds SurfaceInBlocks::begin(const Options& options, int side) {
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
  const Direction direction =
      options.is_on("reverse") ? Direction::toward_seeds : Direction::from_seeds;
  return {space, sources, {direction, study_.max_cost_in(options)}, side};
}

std::vector<std::string> SurfaceInBlocks::next_round() {
  const std::filesystem::path mosaic(path_);
  std::vector<std::string> tasks;
  for (const BlockTask& task : rounds_.next_round()) {
    const std::string tile = mosaic.parent_path() / tile_name(mosaic, task.cells);
    tasks.push_back(
        Packer()(tile, inputs_, task.cells, task.options, task.rules, task.seeds).take());
  }
  return tasks;
}

void SurfaceInBlocks::accept(std::span<const std::string> answers) {
  for (const std::string& answer : answers) {
    Unpacker in(answer);
    const auto cells = in.next<Window>();
    rounds_.accept(cells, in.next<std::vector<Terminal>>());
  }
  std::vector<std::pair<Window, std::string>> tiles;
  for (const Window cells : rounds_.solved()) tiles.emplace_back(cells, tile_name(path_, cells));
  OutputFile file(path_);
  write_mosaic(file, study_.georeference(), tiles, study_.options().traveller.model.unit());
  file.commit();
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
