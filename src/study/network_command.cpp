// network: its outputs and its summary.

#include <fmt/format.h>

#include "study/job.h"
#include "switchback/text/quantities.h"

namespace switchback {
namespace {

std::string headline(const NetworkResult& result) {
  const Network& network = result.network;
  const std::string_view unit = result.space.traveller().model.unit();
  return fmt::format(
      "{} {} between {} sites{} ({})", network.link_count,
      network.link_count == 1 ? "route" : "routes", network.sites.size(),
      result.options.nearest
          ? ""
          : fmt::format(": the cheapest tree, {} in all{}", format_cost(network.total_cost, unit),
                        result.space.has_times() ? " with penalties" : ""),
      describe(result.space));
}

}  // namespace

Outcome run_network(const Job& job) {
  const Georeference& dem = job.study.georeference();
  const Terrain& terrain = job.study.terrain();
  std::vector<OutputFile> files = job.reserve(job.options.all("output"));
  const bool maps_counts = job.study.network_options(job.options).nearest == most_network_sites;
  const std::vector<Content> kinds =
      job.kinds_of(files, {Content::matrix, Content::map, Content::routes, Content::raster});
  std::vector<RouteWriter> writers;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (kinds[i] == Content::routes) writers.emplace_back(files[i], dem, terrain);
  }
  const auto wants = [&](Content kind) { return std::ranges::contains(kinds, kind); };
  const bool maps_routes = wants(Content::map) && !maps_counts;
  NetworkParts parts{files.empty() || wants(Content::matrix),
                     wants(Content::raster) || (wants(Content::map) && maps_counts)};
  std::vector<Plan> drawn;
  MemoryCharge charge;
  const auto deliver = [&](std::vector<Plan>&& some, bool is_last) {
    for (RouteWriter& writer : writers) writer.add(some, is_last, job.control.silent());
    if (!maps_routes) return;
    for (Plan& plan : some) {
      if (plan.route) charge.add(sizeof(Plan) + plan.route->bytes());
      drawn.push_back(std::move(plan));
    }
  };
  if (maps_routes || !writers.empty()) parts.take_routes = deliver;

  const NetworkResult result = job.study.network(job.options, parts, job.control);
  job.say_notes(job.study.notes());
  job.say_notes(result.notes);
  const Network& network = result.network;
  if (network.link_count == 0) {
    return {false,
            job.study.spell(fmt::format("no route joins any two of the sites{}",
                                        job.options.has("max_cost") ? " within `max_cost`" : ""))};
  }
  const MapContent content{
      .plans = drawn,
      .title = headline(result),
      .counts = maps_counts ? &network.counts : nullptr,
      .count_unit = "routes",
      .sites = job.options.has("grid") && maps_counts ? std::span<const Stop>{} : network.sites};
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Control quiet = job.control.silent();
    if (kinds[i] == Content::matrix) files[i].write(to_csv(network, result.space.has_times()));
    if (kinds[i] == Content::raster) write_raster(files[i], dem, network.counts, "routes", quiet);
    if (kinds[i] == Content::map) write_map(files[i], dem, terrain, content, quiet);
  }
  if (files.empty()) job.console.result(to_csv(network, result.space.has_times()));
  job.console.message(content.title + "\n");
  job.commit(files);
  return {};
}

}  // namespace switchback
