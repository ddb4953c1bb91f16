#include "model/layout/Dot.h"

#include "model/Error.h"
#include "model/layout/Grid.h"

#include <gvc.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <ranges>
#include <unordered_map>

extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;

namespace irscope::layout {
namespace {

constexpr size_t kCacheBytes = 16 << 20;
/// dot keeps the distance between neighbours in 16 bits.
constexpr int kWidestItem = 60000;

/// What Graphviz has said of the graph at hand, in place of printing it.
std::string complaints;

/// With the dot plugin alone: the default context also loads pango.
GVC_t *context() {
  static const lt_symlist_t kPlugins[] = {
      {"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library},
      {nullptr, nullptr}};
  static GVC_t *const kContext = gvContextPlugins(kPlugins, 0);
  return kContext;
}

/// Links hold a row together, unless it has an item that none leads to, or an
/// order. dot's time grows with the subgraphs times the edges.
std::vector<bool> findLooseItems(const Piece &piece) {
  std::vector<bool> isLoose(piece.widths.size(), true);
  for (const Piece::Link &link : piece.links)
    isLoose[link.to] = false;
  for (auto [left, right] : piece.ordered)
    isLoose[left] = true;
  return isLoose;
}

/// Graphviz's interface takes strings that it does not change as `char *`.
char *cString(const char *text) { return const_cast<char *>(text); }

Agraph_t *makeGraph(const Piece &piece, int scale) {
  Agraph_t *graph = agopen(nullptr, Agdirected, nullptr);
  auto declare = [&](int kind, const char *name, const std::string &usual) {
    return agattr(graph, kind, cString(name), cString(usual.c_str()));
  };
  declare(AGRAPH, "splines", "none");
  declare(AGRAPH, "nodesep", inches(kSpacing));
  // The older ranking cleans up in quadratic time.
  declare(AGRAPH, "newrank", "true");
  declare(AGNODE, "shape", "box");
  declare(AGNODE, "fixedsize", "true");
  declare(AGNODE, "label", "");
  Agsym_t *rank = declare(AGRAPH, "rank", ""),
          *width = declare(AGNODE, "width", ""),
          *weight = declare(AGEDGE, "weight", "1");

  std::vector<Agnode_t *> nodes;
  for (double points : piece.widths) {
    nodes.push_back(agnode(graph, std::to_string(nodes.size()).data(), true));
    agxset(nodes.back(), width, inches(points / scale).data());
  }
  std::vector<bool> isLoose = findLooseItems(piece);
  for (int row = 0; row < piece.rowCount(); ++row) {
    auto items =
        std::views::iota(piece.rowStarts[row], piece.rowStarts[row + 1]);
    if (items.size() < 2 ||
        std::ranges::none_of(items, [&](int i) -> bool { return isLoose[i]; }))
      continue;
    Agraph_t *tie = agsubg(graph, nullptr, true);
    agxset(tie, rank, cString("same"));
    for (int item : items)
      agsubnode(tie, nodes[item], true);
  }
  for (const Piece::Link &link : piece.links)
    agxset(agedge(graph, nodes[link.from], nodes[link.to], nullptr, true),
           weight, std::to_string(link.weight).data());
  for (auto [left, right] : piece.ordered)
    agedge(graph, nodes[left], nodes[right], nullptr, true);
  return graph;
}

std::vector<double> solve(const Piece &piece) {
  int scale = std::ranges::max(piece.widths) / kWidestItem + 1;
  std::vector<double> centres;
  withDotLayout([&] { return makeGraph(piece, scale); },
                [&](Agraph_t *graph) {
                  for (Agnode_t *node = agfstnode(graph); node;
                       node = agnxtnode(graph, node))
                    centres.push_back(std::round(ND_coord(node).x) * scale);
                });
  return centres;
}

} // namespace

std::string inches(double points) {
  long thousandths = std::lround(points * 1000 / 72);
  return std::to_string(thousandths / 1000) + "." +
         std::to_string(1000 + thousandths % 1000).substr(1);
}

void withDotLayout(const std::function<Agraph_t *()> &make,
                   const std::function<void(Agraph_t *)> &read) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  GVC_t *gvc = context();
  complaints.clear();
  agseterrf([](char *text) {
    complaints += text;
    return 0;
  });
  auto close = [gvc](Agraph_t *graph) {
    gvFreeLayout(gvc, graph);
    agclose(graph);
  };
  std::unique_ptr<Agraph_t, decltype(close)> graph(make(), close);
  if (!graph || gvLayout(gvc, graph.get(), "dot") != 0)
    throw Error("Graphviz could not lay out the graph: " +
                complaints.substr(0, complaints.find('\n')));
  read(graph.get());
}

std::u32string structureOf(const Piece &piece) {
  std::u32string key;
  key.reserve(3 + 2 * piece.widths.size() + 3 * piece.links.size());
  auto add = [&](auto... numbers) { (key.push_back(numbers), ...); };
  add(piece.rowStarts.size(), piece.links.size());
  key.append(piece.rowStarts.begin(), piece.rowStarts.end());
  key.append(piece.widths.begin(), piece.widths.end());
  for (const Piece::Link &link : piece.links)
    add(link.from, link.to, link.weight);
  for (auto [left, right] : piece.ordered)
    add(left, right);
  return key;
}

std::vector<double> runDot(const Piece &piece) {
  static std::mutex mutex;
  static std::unordered_map<std::u32string, std::vector<double>> cache;
  static size_t cachedBytes = 0;

  // With one item in each row, there is nothing to decide.
  if (std::ranges::equal(piece.rowStarts,
                         std::views::iota(0, piece.rowCount() + 1)))
    return std::vector<double>(piece.widths.size());
  std::u32string key = structureOf(piece);
  std::lock_guard lock(mutex);
  if (auto found = cache.find(key); found != cache.end())
    return found->second;
  if (cachedBytes > kCacheBytes) {
    cache.clear();
    cachedBytes = 0;
  }
  cachedBytes += key.size() * sizeof key[0];
  return cache.emplace(std::move(key), solve(piece)).first->second;
}

} // namespace irscope::layout
