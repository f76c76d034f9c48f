#pragma once

// What a Study's methods return, as files and as summaries. The extension chooses the format, as
// for that command's `output`. The caller commits the file, inside the study's Resources.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "switchback/export/output_file.h"
#include "switchback/study/commands.h"

namespace switchback {

/// What the outputs of a command record: the options that decide its result, with each file by its
/// public_name().
Recipe recipe_of(const Study& study, const Command& command, const Options& options);

/// Throws InputError for a path that is given twice, cannot be written, or would replace an input
/// of the study or one of `inputs`.
std::vector<OutputFile> reserve_outputs(const Study& study, const std::vector<std::string>& paths,
                                        const std::vector<std::string>& inputs = {},
                                        const Recipe& recipe = {});

void write_result(const OutputFile& file, const Study& study, const RouteResult& result,
                  const Control& control = {});
void write_result(const OutputFile& file, const Study& study, const CorridorResult& result,
                  const Control& control = {});
void write_result(const OutputFile& file, const Study& study, const MatrixResult& result,
                  const Control& control = {});
/// Throws InputError if the file needs a part that the network was made without.
void write_result(const OutputFile& file, const Study& study, const NetworkResult& result,
                  const Control& control = {});
void write_result(const OutputFile& file, const Study& study, const DesignResult& result,
                  const Control& control = {});

/// What is drawn from a surface, each made when first needed. Both arguments must outlive it. Use
/// it from one thread at a time.
class SurfaceProducts {
 public:
  SurfaceProducts(const Study& study, const SurfaceResult& surface)
      : study_(&study), surface_(&surface) {}

  const CellValues& nearest(const Control& control = {});
  const std::vector<CostArea>& isochrones(const Control& control = {});
  const CoverageTable& coverage(const Control& control = {});

  void write(const OutputFile& file, const Control& control = {});
  /// As for the option `nearest`.
  void write_nearest(const OutputFile& file, const Control& control = {});

 private:
  const Study* study_;
  const SurfaceResult* surface_;
  std::unique_ptr<CellValues> nearest_;
  std::optional<std::vector<CostArea>> isochrones_;
  std::optional<CoverageTable> coverage_;
};

/// One line, with no end of line.
std::string headline(const SurfaceResult& result);
std::string headline(const CorridorResult& result);
std::string headline(const MatrixResult& result);
std::string headline(const NetworkResult& result);
std::string headline(const Uncertainty& runs);
std::string summarize(const Study& study, const DemInfo& info);

}  // namespace switchback
