#include "ui/graph/Navigator.h"

namespace irscope::graph {
namespace {

using Cards = std::vector<const Card *>;

double distance(const Card &a, const Card &b) {
  return (a.box.center() - b.box.center()).manhattanLength();
}

Cards leftToRight(Cards cards) {
  std::ranges::sort(cards, {}, [](const Card *card) {
    return std::pair(card->box.center().x(), card->box.top());
  });
  cards.erase(std::unique(cards.begin(), cards.end()), cards.end());
  return cards;
}

Cards beyond(const Scene &scene, const Card &card, Navigator::Direction way) {
  Cards cards;
  bool up = way == Navigator::Up;
  for (int edge : (up ? scene.incoming : scene.outgoing)[scene.indexOf(card)])
    cards.push_back(
        &scene.cards[up ? scene.edges[edge].from : scene.edges[edge].to]);
  return leftToRight(cards);
}

} // namespace

Navigator::Navigator(Document &document) : m_document(document) {
  connect(&document, &Document::selectionChanged, this,
          &Navigator::followSelection);
  connect(&document, &Document::opened, this, [this] {
    m_view = {.colouring = m_view.colouring};
    m_scenes.clear();
    m_hasShownHeat = false;
    if (m_view.colouring == Colouring::Error)
      m_view.colouring = Colouring::Family;
  });
  connect(&document.marks(), &Marks::heatChanged, this, [this] {
    m_view.heat = m_document.marks().heat();
    if (m_view.heat && !std::exchange(m_hasShownHeat, true))
      m_view.colouring = Colouring::Error;
    Q_EMIT viewChanged(Aim::Stay);
  });
}

void Navigator::prepareFor(uint64_t graph) {
  if (scene() && scene()->graph != graph)
    m_view.filter = {};
  m_view.folding.showsRewrite = true;
  m_view.folding.kept = current() && !current()->group ? cursor() : 0;
}

void Navigator::adopt(const std::vector<ScenePtr> &scenes) {
  m_scenes = scenes;
  if (scenes.empty())
    return;
  m_view.folding = scenes[0]->view.folding;
  for (auto choice : scenes.back()->view.folding.isOpen)
    m_view.folding.isOpen.insert(choice);
  if (const Card *card = current(); card && m_groupOp && !card->group)
    goTo(*card, false);
  if (std::exchange(m_seeksCostliest, false))
    goToCostliest();
}

uint64_t Navigator::cursor() const {
  return m_groupOp ? m_groupOp : m_document.selection().op;
}

const Scene *Navigator::scene() const {
  for (const ScenePtr &each : m_scenes)
    if (each->find(cursor()))
      return each.get();
  return m_scenes.empty() ? nullptr : m_scenes[0].get();
}

const Card *Navigator::current() const {
  return scene() ? scene()->find(cursor()) : nullptr;
}

Cards Navigator::neighbours(Direction direction) const {
  return current() ? beyond(*scene(), *current(), direction) : Cards();
}

void Navigator::followSelection(bool reveal) {
  m_groupOp = m_origin = m_farEnd = 0;
  uint64_t op = cursor();
  const Card *card = current();
  View before = m_view;
  if (op && !card && reveal)
    m_view.filter = {};
  bool mayBeBoxed =
      m_document.frame() && m_document.frame()->after->graphs.size() > 1;
  if (op && (!card || card->id != op) &&
      (mayBeBoxed || !m_view.folding.hidesNothing()))
    m_view.folding.edits.push_back({Folding::Edit::Reveal, op});
  if (m_view != before)
    Q_EMIT viewChanged(Aim::Stay);
  Q_EMIT cursorChanged(reveal);
}

void Navigator::goTo(const Card &card, bool reveal) {
  if (!card.group) {
    m_groupOp = 0;
    m_document.select({card.id}, reveal);
    return;
  }
  m_document.select({});
  m_groupOp = card.op->id;
  m_origin = m_farEnd = 0;
  Q_EMIT cursorChanged(reveal);
}

void Navigator::select(const Pick &pick) {
  if (pick.enclosure) {
    m_document.select({});
    m_groupOp = pick.op;
    m_view.folding.edits.push_back(
        {Folding::Edit::Collapse, pick.op, pick.enclosure});
    Q_EMIT viewChanged(Aim::Cursor);
    return;
  }
  for (const ScenePtr &each : m_scenes)
    if (const Card *card = each->find(pick.op); card && card->group) {
      goTo(*card, pick.isFar);
      m_farEnd = pick.farEnd;
      return;
    }
  m_groupOp = 0;
  m_document.select({pick.op, pick.tensor}, pick.isFar);
  m_farEnd = pick.farEnd;
  Q_EMIT cursorChanged(false);
  if (pick.graph)
    m_document.showGraph(pick.graph);
}

void Navigator::activate(const Pick &pick) {
  if (pick.farEnd) {
    followEdge();
  } else if (pick.op && !pick.enclosure && !pick.tensor && !pick.isFar &&
             !pick.graph && current()) {
    edit(current()->group || current()->body == Card::Closed
             ? Folding::Edit::Expand
             : Folding::Edit::Collapse);
  }
}

/// The other ways that the last move could have gone; else the cards that share
/// a producer or a reader with this one.
Cards Navigator::siblings() const {
  if (const Card *origin = scene()->find(m_origin))
    if (Cards others = beyond(*scene(), *origin, m_arrival); others.size() > 1)
      return others;
  Cards cards{current()};
  for (auto [out, back] : {std::pair(Up, Down), std::pair(Down, Up)})
    if (cards.size() == 1) {
      for (const Card *shared : neighbours(out))
        std::ranges::copy(beyond(*scene(), *shared, back),
                          std::back_inserter(cards));
      cards = leftToRight(cards);
    }
  // In the middle of a branch, the cards beside it will do.
  if (QRectF row = scene()->bounds; cards.size() == 1) {
    row.setTop(current()->box.top());
    row.setHeight(1);
    for (int card : scene()->cardIndex.within(row))
      cards.push_back(&scene()->cards[card]);
  }
  return leftToRight(cards);
}

void Navigator::move(Direction direction, const QRectF &sight) {
  const Card *from = current();
  if (!from) {
    if (!scene() || scene()->cards.empty())
      return;
    return goTo(*std::ranges::min_element(scene()->cards, {}, [&](auto &card) {
      return std::pair(!sight.contains(card.box),
                       std::abs(card.box.top() - sight.top()));
    }));
  }
  if (direction == Left || direction == Right) {
    Cards cards = siblings();
    size_t at = std::ranges::find(cards, from) - cards.begin();
    uint64_t origin = m_origin;
    goTo(*cards[(at + (direction == Right ? 1 : cards.size() - 1)) %
                cards.size()]);
    m_origin = origin;
    return;
  }
  Cards cards = neighbours(direction);
  if (cards.empty())
    return;
  // Going back retraces the last move.
  const Card *origin = scene()->find(m_origin);
  goTo(*std::ranges::min(cards, {}, [&](const Card *card) {
    return card == origin ? 0 : distance(*card, *from);
  }));
  m_origin = from->op->id;
  m_arrival = direction;
}

void Navigator::followEdge() {
  const Card *from = current();
  if (!from)
    return;
  const Card *to = scene()->find(m_farEnd);
  if (!to) {
    Cards cards = neighbours(Down);
    std::ranges::copy(neighbours(Up), std::back_inserter(cards));
    if (cards.empty())
      return;
    to = std::ranges::max(
        cards, {}, [&](const Card *card) { return distance(*card, *from); });
  }
  goTo(*to);
  m_farEnd = from->op->id;
}

void Navigator::goToCostliest() {
  if (m_scenes.empty())
    return;
  if (!isCost(m_view.colouring))
    setColouring(Colouring::Macs);
  m_seeksCostliest = m_scenes[0]->view.colouring != m_view.colouring;
  const auto &ranked = m_scenes[0]->costliest;
  if (m_seeksCostliest || ranked.empty())
    return;
  bool goesOn = m_lastCostly == cursor();
  auto at = std::ranges::find(ranked, goesOn ? cursor() : 0);
  m_lastCostly = ranked.end() - at > 1 ? at[1] : ranked[0];
  m_document.select({m_lastCostly}, true);
}

void Navigator::setCollapsed(bool collapsed) {
  m_view.folding = {.collapsed = collapsed,
                    .opensEveryBox = !collapsed,
                    .showsRewrite = false};
  Q_EMIT viewChanged(collapsed ? Aim::Whole : Aim::Cursor);
}

bool Navigator::editBox(const Card &card, Folding::Edit::Kind kind) {
  Folding &folding = m_view.folding;
  if (kind == Folding::Edit::Collapse) {
    uint64_t box = card.body == Card::Open ? card.id : card.holder;
    if (!box)
      return false;
    // What is around it stays open.
    for (const Card *around = scene()->find(box); around;
         around = scene()->find(around->holder))
      folding.boxes.emplace(around->id, Folding::Open);
    folding.boxes[box] = Folding::Closed;
    folding.showsRewrite = false;
    folding.kept = 0;
    m_document.select({box});
  } else if (card.body == Card::None) {
    return false;
  } else if (kind == Folding::Edit::ExpandFully) {
    std::erase_if(folding.boxes, [&](auto choice) {
      return scene()->find(choice.first) == &card;
    });
    folding.boxes[card.id] = Folding::OpenFully;
  } else if (card.body == Card::Closed) {
    folding.boxes[card.id] = Folding::Open;
  } else if (!card.op->subgraphs.empty()) {
    m_document.showGraph(card.snapshot->graphs[card.op->subgraphs[0]]->id);
    return true;
  }
  Q_EMIT viewChanged(Aim::Cursor);
  return true;
}

void Navigator::edit(Folding::Edit::Kind kind) {
  const Card *card = current();
  if (!card || editBox(*card, kind))
    return;
  if (kind != Folding::Edit::Collapse && !card->group)
    for (const Row &row : card->rows) {
      if (row.graph)
        return m_document.showGraph(row.graph);
      if (row.target)
        return m_document.select({row.target}, true);
    }
  m_view.folding.edits.push_back({kind, cursor()});
  Q_EMIT viewChanged(Aim::Cursor);
}

void Navigator::setFilter(Filter::Kind kind) {
  Filter filter{kind};
  if (kind != Filter::None) {
    if (!current())
      return;
    filter.name = current()->name();
    filter.sources = current()->op->sources;
    for (const Card &op : current()->ops())
      filter.ops.push_back(op.id);
  }
  m_view.folding.kept = current() && !current()->group ? cursor() : 0;
  m_view.filter = filter;
  Q_EMIT viewChanged(kind == Filter::Neighbours ? Aim::Whole : Aim::Cursor);
}

void Navigator::widenFilter(int by) {
  m_view.filter.reach = std::max(m_view.filter.reach + by, 1);
  Q_EMIT viewChanged(Aim::Whole);
}

void Navigator::setColouring(Colouring colouring) {
  m_view.colouring = colouring;
  m_lastCostly = 0;
  Q_EMIT viewChanged(Aim::Stay);
}

} // namespace irscope::graph
