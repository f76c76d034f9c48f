#pragma once

// Work that is spread over machines. Each has its own Study of the same spec, and the same build of
// the library: the bytes that pass between them are not a format to store.

#include <span>
#include <string>

#include "switchback/analysis/blocks.h"
#include "switchback/study/study.h"

namespace switchback {

/// The result of a method with the option `part`.
std::string pack(const RouteResult& part);
std::string pack(const MatrixResult& part);
/// It needs its links.
std::string pack(const NetworkResult& part);

/// The whole result, from all its parts in order.
RouteResult join_routes(const Study& study, std::span<const std::string> parts);
MatrixResult join_matrix(const Study& study, std::span<const std::string> parts);
NetworkResult join_network(const Study& study, std::span<const std::string> parts);

/// Leads the search for a surface whose blocks are solved elsewhere, each into a GeoTIFF in a
/// folder beside `path`. That is a VRT of them all.
class SurfaceInBlocks {
 public:
  /// Takes `from`, `start_cost`, `reverse` and `max_cost` as Study::surface() does. If it must be
  /// `exact`, it throws OptionError where blocks could differ from one process.
  SurfaceInBlocks(Study study, const Options& options, const std::string& path, int side,
                  bool exact = true);

  /// Tasks for solve_packed_block(), which may run at once. None when the surface is whole; the
  /// tiles of earlier runs are then removed.
  [[nodiscard]] std::vector<std::string> next_round();
  /// Takes the answers to all of them, and brings the VRT up to date.
  void accept(std::span<const std::string> answers);

  [[nodiscard]] const BlockRounds& rounds() const { return rounds_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  [[nodiscard]] BlockRounds begin(const Options& options, int side, bool exact);
  [[nodiscard]] std::string tile_name(Window cells) const;
  void remove_unused_tiles() const;

  Study study_;
  std::string path_;
  std::vector<std::string> inputs_;
  std::vector<std::string> notes_;
  BlockRounds rounds_;
  /// Tells this run's tiles from an earlier one's.
  std::uint32_t run_;
  /// By the row and column of its first cell: each block, and its tile from the VRT's folder.
  std::map<std::pair<int, int>, std::pair<Window, std::string>> tiles_;
};

/// Writes the block's tile. Each task has a file of its own, so one that is repeated or late does
/// no harm.
std::string solve_packed_block(const Study& study, std::string_view task,
                               const Control& control = {});

}  // namespace switchback
