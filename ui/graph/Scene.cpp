#include "ui/graph/Scene.h"

#include "model/wire/Describe.h"
#include "ui/graph/Annotate.h"
#include "ui/graph/Boxes.h"
#include "ui/graph/Draft.h"
#include "ui/graph/Fold.h"
#include "ui/graph/Labeller.h"
#include "ui/graph/Narrow.h"
#include "ui/graph/Shading.h"
#include "ui/style/TextLine.h"

namespace irscope::graph {
namespace {

/// Between an enclosure and what it holds: at its top, and elsewhere.
constexpr double kEnclosureTitle = 22, kEnclosureMargin = 8;

bool operandOrderMatters(const Card &card) {
  static const QStringList kCommutative{"add",     "addv2",   "addn",    "addi",
                                        "addf",    "mul",     "muli",    "mulf",
                                        "maximum", "minimum", "multiply"};
  // A detail lists the operands, and a branch's rows do.
  return !card.group && card.body == Card::None && card.detail.isEmpty() &&
         card.op->successors.empty() &&
         !kCommutative.contains(card.title.section('.', -1),
                                Qt::CaseInsensitive);
}

layout::Node nodeFor(const Card &card, const Results &results) {
  double label = 0;
  for (const auto &each : results)
    label = std::max(label, each.second.text.width());
  label = std::ceil(label * results.size() / kWidthStep) * kWidthStep;
  // Each of several results needs its label's width along the card.
  double width =
      results.size() > 1 ? std::max(label, card.box.width()) : card.box.width();
  // A card that is left keeps the room, so that it need not move.
  bool isBare = results.empty() && (card.isGhost || card.op->results.empty());
  return {card.id,
          width,
          card.box.height(),
          label,
          isBare ? kLabelHeight / 4 : kLabelHeight,
          isHeavy(card.family) || card.body == Card::Open || card.isBlock};
}

/// For each card, the edges that have it at this end.
std::vector<std::vector<int>> edgesAt(const Diagram &diagram,
                                      int layout::Edge::*end) {
  std::vector<std::vector<int>> edges(diagram.cards.size());
  for (size_t edge = 0; edge < diagram.edges.size(); ++edge)
    edges[diagram.edges[edge].*end].push_back(edge);
  return edges;
}

layout::Graph shapesOf(const Diagram &diagram, Labeller &labeller) {
  layout::Graph graph{{}, diagram.edges};
  graph.nodes.reserve(diagram.cards.size());
  for (size_t i = 0; i < diagram.cards.size(); ++i)
    graph.nodes.push_back(nodeFor(diagram.cards[i], labeller.resultsOf(i)));
  return graph;
}

/// Keeps room for each enclosure's title above the cards that may be its
/// topmost, and for its border below those that may be its lowest.
void makeRoomForEnclosures(const Scene &scene, layout::Graph &graph) {
  for (const Enclosure &group : scene.enclosures) {
    auto isInside = [&](int edge) {
      auto [least, most] =
          std::minmax(scene.edges[edge].from, scene.edges[edge].to);
      return group.first <= least && most < group.end;
    };
    for (int card = group.first; card < group.end; ++card) {
      if (scene.cards[card].holder)
        continue;
      if (std::ranges::none_of(scene.incoming[card], isInside))
        graph.nodes[card].headroom += kEnclosureTitle;
      if (std::ranges::none_of(scene.outgoing[card], isInside))
        graph.nodes[card].labelHeight += kEnclosureMargin;
    }
  }
}

void placeEnclosures(Scene &scene) {
  std::vector<const Enclosure *> outermost;
  for (Enclosure &group : scene.enclosures) {
    for (int card = group.first; card < group.end; ++card)
      group.box |= scene.cards[card].hull().adjusted(0, 0, 0, kLabelHeight - 4);
    for (; !outermost.empty() && outermost.back()->first >= group.first;
         outermost.pop_back())
      group.box |= outermost.back()->box;
    group.box.adjust(-kEnclosureMargin, -kEnclosureTitle, kEnclosureMargin,
                     kEnclosureMargin);
    outermost.push_back(&group);
    scene.bounds |= group.box;
  }
}

int countOps(const Diagram &diagram) {
  return std::ranges::count_if(diagram.cards, [](const Card &card) {
    return !card.isGhost && !card.isBoundary();
  });
}

void addLine(Scene &scene, Line line) {
  const Wire &wire = scene.wires[line.edge];
  line.quantized =
      !wire.jump && wire::typeOf(*wire.snapshot, wire.value).channels > 0;
  line.isGhost = wire.isGhost;
  scene.lines.add(
      line, QRectF(line.from, line.to + QPointF(0, line.bulge)).normalized());
}

void addLines(Scene &scene, const layout::Layout &layout) {
  // A shared piece is a ghost only if all of its edges are.
  std::vector<int> standIn(layout.outlets.size(), -1);
  for (size_t edge = 0; edge < layout.routes.size(); ++edge)
    if (int outlet = layout.routes[edge].outlet; outlet >= 0)
      if (standIn[outlet] < 0 || !scene.wires[edge].isGhost)
        standIn[outlet] = edge;
  scene.forks.assign(scene.edges.size(), INFINITY);
  scene.lines.items.reserve(layout.segments.size() + layout.stubs.size());
  for (const layout::Segment &segment : layout.segments) {
    Line line{toQt(segment.from), toQt(segment.to),
              segment.edge < 0 ? standIn[segment.outlet] : segment.edge};
    const layout::Route &route = layout.routes[line.edge];
    const layout::Edge &edge = scene.edges[line.edge];
    line.arrives = segment.to == route.inlet && segment.bulge == 0;
    line.isShared = segment.edge < 0;
    line.bulge = segment.bulge;
    if (!line.isShared)
      scene.forks[line.edge] = std::min(scene.forks[line.edge], segment.from.y);
    if (line.arrives && route.outOfOrder && !scene.wires[line.edge].isGhost &&
        operandOrderMatters(scene.cards[edge.to]))
      line.number = edge.slot;
    addLine(scene, line);
  }
}

void addLabels(Scene &scene, const layout::Layout &layout, Labeller &labeller) {
  std::map<std::pair<int, int>, double> outlets;
  for (const layout::Outlet &outlet : layout.outlets)
    if (scene.outgoing[outlet.node].size() > 1)
      outlets[{outlet.node, outlet.port}] = outlet.at.x;
  scene.labels.items.reserve(scene.cards.size());
  for (size_t i = 0; i < scene.cards.size(); ++i) {
    const Card &card = scene.cards[i];
    Results results = labeller.resultsOf(i);
    for (const auto &[port, label] : results) {
      double x = card.box.center().x(), width = label.text.width();
      if (results.size() > 1) {
        auto outlet = outlets.find({i, port});
        if (outlet == outlets.end())
          continue;
        x = outlet->second;
      }
      QRectF box(x - width / 2, card.hull().bottom() + 6, width, 15);
      if (!label.text.element.isEmpty() || !label.wire.jump)
        scene.labels.add({label.text, label.wire, box, int(i)}, box);
    }
  }
}

void addTags(Scene &scene, const layout::Layout &layout) {
  for (const layout::Stub &stub : layout.stubs) {
    const layout::Edge &first = scene.edges[stub.edges[0]];
    const Card &other = scene.cards[stub.incoming ? first.from : first.to];
    QString text = other.name();
    if (std::ranges::any_of(stub.edges, [&](int edge) {
          return stub.incoming ? scene.edges[edge].from != first.from
                               : edge != stub.edges[0];
        }))
      text = QString(stub.incoming ? "%1 inputs" : "%1 readers")
                 .arg(grouped(stub.edges.size()));
    QRectF box = toQt(stub.room);
    text = fitted(Face::Small, text, box.width() - 12);
    double spare = (box.width() - textWidth(Face::Small, text)) / 2 - 6;
    box.adjust(spare, 0, -spare, 0);
    scene.tags.add({text, box, stub.incoming, stub.edges}, box);
    if (stub.from != stub.to)
      addLine(scene,
              {toQt(stub.from), toQt(stub.to), stub.edges[0], stub.incoming});
  }
}

} // namespace

QPainterPath Line::path() const {
  QPainterPath path(from);
  double middle = (from.y() + to.y()) / 2;
  if (bulge != 0) {
    double reach = std::abs(bulge);
    QPointF out(0, bulge),
        along(std::clamp((to.x() - from.x()) / 2, -reach, reach), 0);
    path.quadTo(from + out, from + out + along);
    path.lineTo(to + out - along);
    path.quadTo(to + out, to);
  } else if (from.x() == to.x())
    path.lineTo(to);
  else
    path.cubicTo({from.x(), middle + (to.y() - middle) / 3},
                 {to.x(), middle - (to.y() - middle) / 3}, to);
  return path;
}

RewriteNote noteFor(const wire::TimelineT &timeline, const Frame &frame) {
  wire::StepId step = frame.step;
  if (!showsOneRewrite(frame) || step.pass() >= timeline.steps.size())
    return {};
  const auto &rewrites = timeline.steps[step.pass()]->rewrites;
  if (step.rewrite() > rewrites.size())
    return {};
  const wire::RewriteT &rewrite = *rewrites[step.rewrite() - 1];
  return {printable(rewrite.name), printable(rewrite.detail), rewrite.subject};
}

layout::Graph shapesOf(const Diagram &diagram) {
  auto outgoing = edgesAt(diagram, &layout::Edge::from);
  Labeller labeller(diagram, outgoing);
  return shapesOf(diagram, labeller);
}

std::shared_ptr<Scene> draftScene(const SceneRequest &request) {
  auto scene = std::make_shared<Scene>(
      Scene{makeDiagram(request.frame, request.graph, request.side),
            request.graph, request.side, request.view, request.note});
  scene->allOps = countOps(*scene);
  narrow(*scene, scene->view.filter);
  scene->keptOps = countOps(*scene);
  fold(*scene, scene->view.folding, request.note.subject);
  scene->hasClosedBoxes =
      std::ranges::count(scene->cards, Card::Closed, &Card::body) > 0;
  shade(*scene, request);
  scene->incoming = edgesAt(*scene, &layout::Edge::to);
  scene->outgoing = edgesAt(*scene, &layout::Edge::from);
  return scene;
}

ScenePtr placeScene(std::shared_ptr<Scene> scene, const Scene *previous,
                    const std::stop_token &stop) {
  Labeller labeller(*scene, scene->outgoing);
  layout::Graph graph = shapesOf(*scene, labeller);
  makeRoomForEnclosures(*scene, graph);

  const layout::Memory blank;
  const layout::Memory &memory = previous ? previous->memory : blank;
  Boxes boxes(*scene, graph);
  auto layout = boxes.isPlain() ? layout::layOut(graph, memory, stop)
                                : layout::layOutNested(graph, boxes.nesting(),
                                                       memory, stop);
  if (!layout)
    return nullptr;
  graph = {};
  for (size_t i = 0; i < scene->cards.size(); ++i)
    scene->cardIndex.add(scene->cards[i].box = toQt(layout->boxes[i]));
  std::vector<Enclosure> placed = boxes.place(*layout);
  addLines(*scene, *layout);
  addLabels(*scene, *layout, labeller);
  addTags(*scene, *layout);
  scene->bounds = toQt(layout->bounds);
  placeEnclosures(*scene);
  scene->enclosures.insert(scene->enclosures.begin(), placed.begin(),
                           placed.end());
  scene->memory = std::move(layout->memory);
  annotate(*scene, scene->note);
  return scene;
}

ScenePtr makeScene(const SceneRequest &request, const Scene *previous,
                   const std::stop_token &stop) {
  return placeScene(draftScene(request), previous, stop);
}

} // namespace irscope::graph
