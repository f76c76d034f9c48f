// network: its outputs and its summary.

#include <fmt/format.h>

#include "study/job.h"
#include "switchback/text/quantities.h"

namespace switchback {

Outcome run_network(const Job& job) {
  const Georeference& dem = job.study.georeference();
  const Terrain& terrain = job.study.terrain();
  std::vector<OutputFile> files = job.reserve(job.options.all("output"));
  const bool maps_counts = job.study.network_options(job.options).links_all();
  const std::vector<Content> kinds =
      job.kinds_of(files, {Content::matrix, Content::map, Content::routes, Content::raster});
  std::vector<RouteWriter> writers;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (kinds[i] == Content::routes) writers.emplace_back(files[i], dem, terrain);
  }
  const auto wants = [&](Content kind) { return std::ranges::contains(kinds, kind); };
  NetworkParts parts{files.empty() || wants(Content::matrix),
                     wants(Content::raster) || (wants(Content::map) && maps_counts),
                     wants(Content::map) && !maps_counts};
  const auto deliver = [&](std::vector<Plan>&& some, bool is_last) {
    for (RouteWriter& writer : writers) writer.add(some, is_last, job.control.silent());
  };
  if (!writers.empty()) parts.take_routes = deliver;

  const NetworkResult result = job.study.network(job.options, parts, job.control);
  job.say_notes(job.study.notes());
  job.say_notes(result.notes);
  const Network& network = result.network;
  if (network.link_count == 0 && job.options.has("part")) return {false, "this part has no link"};
  if (network.link_count == 0) {
    return {false,
            job.study.spell(fmt::format("no route joins any two of the sites{}",
                                        job.options.has("max_cost") ? " within `max_cost`" : ""))};
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (kinds[i] != Content::routes)
      write_result(files[i], job.study, result, job.control.silent());
  }
  if (files.empty()) job.console.result(to_csv(network, result.space.has_times()));
  job.console.message(headline(result) + "\n");
  job.commit(files);
  return {};
}

}  // namespace switchback
