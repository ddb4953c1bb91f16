#include "ui/graph/DotFile.h"

#include "ui/style/Marks.h"
#include "ui/style/Theme.h"

#include <QTextStream>

namespace irscope::graph {
namespace {

QString dotString(QStringList lines) {
  lines.removeAll(QString());
  for (QString &line : lines)
    line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
  return '"' + lines.join("\\n") + '"';
}

QString dotColor(const QColor &color) { return dotString({color.name()}); }

class DotWriter {
public:
  DotWriter(QIODevice &device, const Diagram &diagram)
      : m_out(&device), m_diagram(diagram) {
    for (const Card &card : diagram.cards)
      m_inside[card.holder].push_back(&card);
  }

  void write(const RewriteNote &note) {
    m_out << "digraph {\n  node [shape=box, fontname=Inter];\n"
             "  edge [fontname=Inter, fontsize=11];\n";
    if (!note.name.isEmpty())
      m_out << "  graph [fontname=Inter, labelloc=t, label="
            << dotString({note.name, note.detail}) << "];\n";
    writeInside(0);
    for (size_t edge = 0; edge < m_diagram.edges.size(); ++edge)
      writeEdge(m_diagram.edges[edge], m_diagram.wires[edge]);
    writeOrder();
    m_out << "}\n";
  }

private:
  void openCluster(uint64_t id, const QString &title) {
    m_out << "  subgraph cluster_" << id
          << " {\n  graph [fontname=Inter, style=rounded, labeljust=l, color="
          << dotColor(theme().outline) << ", label=" << dotString({title})
          << "];\n";
  }

  /// A cluster that is opened again goes on.
  void writeInside(uint64_t holder) {
    const wire::GraphT *region = nullptr;
    for (const Card *card : m_inside[holder]) {
      if (card->region != region) {
        m_out << (region ? "  }\n" : "");
        region = card->region;
        if (region)
          openCluster(region->id, graphName(*region));
      }
      if (card->body == Card::Open)
        openCluster(card->id, {});
      writeCard(*card);
      if (card->body == Card::Open) {
        writeInside(card->id);
        m_out << "  }\n";
      }
    }
    m_out << (region ? "  }\n" : "");
  }

  /// Unseen edges, which keep what is in a box under its head, and over what
  /// follows the box.
  void writeOrder() {
    auto keepAbove = [&](int upper, int lower) {
      m_out << "  n" << upper << " -> n" << lower << " [style=invis];\n";
    };
    std::vector<bool> isFedWithin(m_diagram.cards.size());
    for (const layout::Edge &edge : m_diagram.edges) {
      const Card &from = m_diagram.cards[edge.from];
      if (from.holder == m_diagram.cards[edge.to].holder)
        isFedWithin[edge.to] = true;
      const Card *last = &from;
      while (last->body == Card::Open && !m_inside[last->id].empty())
        last = m_inside[last->id].back();
      if (last != &from && edge.from < edge.to)
        keepAbove(m_diagram.indexOf(*last), edge.to);
    }
    for (const Card &card : m_diagram.cards)
      if (int index = m_diagram.indexOf(card);
          card.holder && !isFedWithin[index])
        keepAbove(m_diagram.holderOf(card), index);
  }

  void writeCard(const Card &card) {
    Tint tint = tintOf(card.shade);
    QStringList lines{card.title, card.detail, card.label};
    for (const Row &row : card.rows)
      lines << row.name + " " + row.value;
    lines << card.activation << wordFor(card.change);
    m_out << "  n" << m_diagram.indexOf(card) << " [label=" << dotString(lines)
          << ", tooltip=" << dotString({printable(card.op->name)})
          << ", style=\"rounded,filled" << (card.isGhost ? ",dashed" : "")
          << "\", fillcolor=" << dotColor(tint.fill)
          << ", fontcolor=" << dotColor(tint.title) << ", color="
          << dotColor(card.change == Change::None ? tint.border
                                                  : colorOf(card.change))
          << "];\n";
  }

  void writeEdge(const layout::Edge &edge, const Wire &wire) {
    TensorLabel label = wire.jump ? TensorLabel{printable(wire.jump->label)}
                                  : labelOf(*wire.snapshot, wire.value);
    m_out << "  n" << edge.from << " -> n" << edge.to << " [label="
          << dotString({QStringList{label.element, label.shape, label.range}
                            .join(' ')
                            .trimmed()})
          << ", color="
          << dotColor(wire.jump ? theme().text : edgeColor(label.quantized))
          << (wire.jump ? ", style=bold" : "")
          << (wire.isGhost ? ", style=dashed" : "") << "];\n";
  }

  QTextStream m_out;
  const Diagram &m_diagram;
  /// By the id of their holder.
  std::map<uint64_t, std::vector<const Card *>> m_inside;
};

} // namespace

void writeDot(QIODevice &device, const Diagram &diagram,
              const RewriteNote &note) {
  DotWriter(device, diagram).write(note);
}

} // namespace irscope::graph
