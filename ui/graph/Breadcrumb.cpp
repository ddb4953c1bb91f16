#include "ui/graph/Breadcrumb.h"

#include "model/wire/Describe.h"
#include "ui/document/Document.h"
#include "ui/graph/Card.h"
#include "ui/graph/Look.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"

#include <QComboBox>
#include <QStringListModel>

namespace irscope::graph {
namespace {

constexpr size_t kMostCrumbs = 4;

/// For each graph: the op that holds it, else the first that calls it, else -1.
std::vector<int> findEntrances(const wire::SnapshotT &snapshot) {
  std::vector<int> entrances;
  for (const auto &graph : snapshot.graphs)
    entrances.push_back(graph->parent);
  for (size_t op = 0; op < snapshot.ops.size(); ++op)
    for (uint32_t graph : snapshot.ops[op]->subgraphs)
      if (graph > 0 && entrances[graph] < 0 && snapshot.ops[op]->graph != graph)
        entrances[graph] = op;
  return entrances;
}

} // namespace

Breadcrumb::Breadcrumb(Document &document, QWidget *parent)
    : QWidget(parent), m_document(document), m_crumbs(makeRow(nullptr, {}, 2)),
      m_chooser(new QComboBox) {
  setObjectName("breadcrumb");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  m_chooser->setObjectName("functionChooser");
  m_chooser->setAccessibleName("Function");
  m_chooser->setFocusPolicy(Qt::TabFocus);
  m_chooser->setFixedWidth(180);
  // Neither it nor its list is to measure each of thousands of names.
  m_chooser->setSizeAdjustPolicy(
      QComboBox::AdjustToMinimumContentsLengthWithIcon);
  m_chooser->setMinimumContentsLength(1);
  m_chooser->setModel(new QStringListModel(m_chooser));
  m_chooser->setMaxVisibleItems(24);
  QHBoxLayout *row = makeRow(nullptr, {10, 5, 16, 5}, 8);
  row->addLayout(m_crumbs);
  row->addStretch();
  row->addWidget(m_chooser);
  QVBoxLayout *column = makeColumn(this);
  column->addLayout(row);
  column->addWidget(makeRule());

  connect(m_chooser, &QComboBox::activated, this, [this](int index) {
    m_document.showGraph(m_functions[index].graph);
  });
  onThemeChange(this, [this] { showPath(m_path); });
  connect(&document, &Document::frameChanged, this, &Breadcrumb::refresh);
  connect(&document, &Document::graphChanged, this, &Breadcrumb::refresh);
  refresh();
}

void Breadcrumb::refresh() {
  FramePtr frame = m_document.frame();
  bool useful = frame && std::max(frame->after->graphs.size(),
                                  frame->before->graphs.size()) > 1;
  setHidden(!useful);
  if (!useful)
    return;
  const wire::SnapshotT &snapshot =
      wire::findGraph(*frame->after, m_document.graph()) < 0 ? *frame->before
                                                             : *frame->after;
  std::vector<Place> path, functions;
  for (const auto &graph : snapshot.graphs)
    if (graph->parent < 0)
      functions.push_back({graph->id, graphName(*graph)});

  std::vector<int> entrances = findEntrances(snapshot);
  for (int index = wire::findGraph(snapshot, m_document.graph()); index >= 0;) {
    const wire::GraphT &graph = *snapshot.graphs[index];
    QString name = graphName(graph);
    if (graph.parent >= 0)
      name.prepend(
          printable(wire::kindOf(snapshot, *snapshot.ops[graph.parent]).title) +
          " ");
    path.insert(path.begin(), {graph.id, name});
    // Taking the entrance away ends the walk where functions call each other.
    int entrance = std::exchange(entrances[index], -1);
    index = entrance < 0 ? -1 : int(snapshot.ops[entrance]->graph);
  }
  if (path != m_path)
    showPath(m_path = path);
  if (functions != m_functions)
    showFunctions(m_functions = functions);
  m_chooser->setCurrentIndex(-1);
}

void Breadcrumb::showPath(const std::vector<Place> &path) {
  while (QLayoutItem *item = m_crumbs->takeAt(0)) {
    item->widget()->hide();
    item->widget()->setObjectName({});
    item->widget()->deleteLater();
    delete item;
  }
  for (size_t i = 0; i < path.size(); ++i) {
    bool isLast = i + 1 == path.size();
    if (i > 0 && i + kMostCrumbs <= path.size())
      continue;
    if (i > 0)
      m_crumbs->addWidget(new TextLine(
          {{i > 1 && i + kMostCrumbs == path.size() + 1 ? "› … ›" : "›",
            theme().faintText}}));
    QPushButton *button =
        makeButton(QString("crumb%1").arg(i),
                   fitted(Face::Title, path[i].name,
                          480.0 / std::min(path.size(), kMostCrumbs))
                       .replace('&', "&&"),
                   "icon");
    button->setStyleSheet(
        QString("padding: 4px 6px; color: %1; font-weight: %2")
            .arg((isLast ? theme().text : theme().accent).name())
            .arg(isLast ? 600 : 400));
    button->setToolTip(plainTip(path[i].name));
    connect(button, &QPushButton::clicked, this,
            [this, graph = path[i].graph] { m_document.showGraph(graph); });
    m_crumbs->addWidget(button);
  }
}

void Breadcrumb::showFunctions(const std::vector<Place> &functions) {
  QStringList names;
  QString longest;
  for (const Place &function : functions) {
    names << function.name;
    if (function.name.size() > longest.size())
      longest = function.name;
  }
  m_chooser->setPlaceholderText(counted(names.size(), "function", "functions"));
  static_cast<QStringListModel *>(m_chooser->model())->setStringList(names);
  static_cast<QListView *>(m_chooser->view())->setUniformItemSizes(true);
  m_chooser->view()->setMinimumWidth(std::min(widthOf({{longest}}) + 48, 520));
  m_chooser->setVisible(names.size() > 1);
}

} // namespace irscope::graph
