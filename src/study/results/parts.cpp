#include "switchback/study/parts.h"

#include <ranges>

#include "study/results/headlines.h"
#include "study/results/packing.h"

namespace switchback {

template <>
struct Members<Stop> {
  static auto of(auto& it) { return std::tie(it.point, it.name); }
};
template <>
struct Members<ClassShare> {
  static auto of(auto& it) { return std::tie(it.label, it.length_m, it.cost, it.penalty); }
};
template <>
struct Members<Stretch> {
  static auto of(auto& it) {
    return std::tie(it.name, it.off_trail, it.distance_m, it.length_m, it.cost);
  }
};
/// Of a planned route. Its model is the study's.
template <>
struct Members<Route> {
  static auto of(auto& it) {
    return std::tie(it.points, it.stops, it.total, it.legs, it.lines, it.notes, it.counters,
                    it.stretches, it.classes);
  }
};
template <>
struct Members<Plan> {
  static auto of(auto& it) {
    return std::tie(it.route, it.failure.reason, it.name, it.from, it.to);
  }
};
template <>
struct Members<CostMatrix> {
  static auto of(auto& it) { return std::tie(it.from, it.to, it.costs, it.routes, it.times); }
};

namespace {

void pack_counts(Packer& out, const RouteCounts& counts) {
  out(counts.pages().size());
  for (const auto& [tile, page] : counts.pages()) out(tile, *page);
}

void add_counts(Unpacker& in, RouteCounts& counts) {
  for (auto pages = in.next<std::size_t>(); pages > 0; --pages) {
    const auto tile = in.next<TileIndex>();
    const auto page = in.next<std::array<std::uint32_t, tile_cells>>();
    for_each_cell(tile.window(), [&](Cell cell) { counts.add(cell, page[index_in_tile(cell)]); });
  }
}

void add_plans(const Study& study, std::vector<Plan> some, std::vector<Plan>& all) {
  for (Plan& plan : some) {
    if (plan.route) plan.route->model = study.options().traveller.model;
    all.push_back(std::move(plan));
  }
}

void add_notes(Unpacker& in, std::vector<std::string>& all) {
  for (std::string& note : in.next<std::vector<std::string>>()) {
    if (!std::ranges::contains(all, note)) all.push_back(std::move(note));
  }
}

/// Sets parts side by side. All are laid out row by row.
std::vector<double> side_by_side(const std::vector<std::vector<double>>& parts, std::size_t rows) {
  std::vector<double> joined;
  for (std::size_t row = 0; row < rows; ++row) {
    for (const std::span<const double> part : parts)
      joined.append_range(part.subspan(row * (part.size() / rows), part.size() / rows));
  }
  return joined;
}

}  // namespace

std::string pack(const RouteResult& part) {
  Packer out;
  out(part.notes, part.plans, part.uncertainty.has_value());
  if (part.uncertainty)
    pack_counts(out(part.uncertainty->error, part.uncertainty->costs), part.uncertainty->counts);
  return out.take();
}

RouteResult join_routes(const Study& study, std::span<const std::string> parts) {
  RouteResult whole;
  for (const std::string& part : parts) {
    Unpacker in(part);
    add_notes(in, whole.notes);
    auto plans = in.next<std::vector<Plan>>();
    if (!whole.uncertainty) add_plans(study, std::move(plans), whole.plans);
    if (!in.next<bool>()) continue;
    Uncertainty& runs = whole.uncertainty ? *whole.uncertainty : whole.uncertainty.emplace();
    in(runs.error);
    runs.costs.append_range(in.next<std::vector<double>>());
    add_counts(in, runs.counts);
  }
  if (whole.uncertainty) whole.plans.at(0).route.value().spread = whole.uncertainty->spread();
  return whole;
}

std::string pack(const MatrixResult& part) {
  return Packer()(part.notes, part.shares_rows, part.matrix).take();
}

MatrixResult join_matrix(const Study& study, std::span<const std::string> parts) {
  MatrixResult whole{study.space_on(study.terrain()), {}};
  CostMatrix& all = whole.matrix;
  std::vector<std::vector<double>> costs, times;
  std::size_t rows = 1;
  for (const std::string& part : parts) {
    Unpacker in(part);
    add_notes(in, whole.notes);
    const bool has_rows = in.next<bool>();
    auto some = in.next<CostMatrix>();
    add_plans(study, std::move(some.routes), all.routes);
    (has_rows ? all.to : all.from) = has_rows ? some.to : some.from;
    (has_rows ? all.from : all.to).append_range(has_rows ? some.from : some.to);
    costs.push_back(std::move(some.costs));
    times.push_back(std::move(some.times));
    rows = has_rows ? 1 : all.from.size();
  }
  all.costs = side_by_side(costs, rows);
  all.times = side_by_side(times, rows);
  return whole;
}

std::string pack(const NetworkResult& part) {
  const Network& network = part.network;
  Packer out;
  pack_counts(
      out(part.notes, part.options, part.is_lattice, network.sites, network.links, part.routes),
      network.counts);
  return out.take();
}

NetworkResult join_network(const Study& study, std::span<const std::string> parts) {
  NetworkResult whole{study.space_on(study.terrain()), {}, {}};
  Network& network = whole.network;
  for (const std::string& part : parts) {
    Unpacker in(part);
    add_notes(in, whole.notes);
    in(whole.options, whole.is_lattice, network.sites);
    network.links.append_range(in.next<std::vector<Link>>());
    add_plans(study, in.next<std::vector<Plan>>(), whole.routes);
    add_counts(in, network.counts);
  }
  whole.options.share = {};
  sum_up(network);
  if (network.groups > 1 && network.link_count > 0 && parts.size() > 1)
    whole.notes.push_back(describe_groups(network));
  return whole;
}

}  // namespace switchback
