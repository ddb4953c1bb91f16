#include "ui/parts/Page.h"

#include "ui/style/Controls.h"

namespace irscope::inspection {

Page::Page(Document &document, const QString &name) : m_document(document) {
  setObjectName(name);
  setLook(this, "bare");
  setWidgetResizable(true);
  setFocusPolicy(Qt::NoFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto *content = new QWidget;
  m_column = makeColumn(content);
  m_column->addStretch(1);
  setWidget(content);

  m_due.setSingleShot(true);
  connect(&m_due, &QTimer::timeout, this, &Page::refresh);
  connect(&document, &Document::frameChanged, this, &Page::refreshSoon);
  connect(&document, &Document::selectionChanged, this, &Page::refreshSoon);
  connect(&document, &Document::timelineChanged, this, &Page::refreshSoon);
}

bool Page::isSettled() const {
  return !m_due.isActive() &&
         std::ranges::none_of(m_queries, &Query::isPending);
}

void Page::refreshSoon() {
  if (isVisible())
    m_due.start();
}

void Page::append(QWidget *widget) {
  m_column->insertWidget(m_column->count() - 1, widget);
}

void Page::showEvent(QShowEvent *event) {
  QScrollArea::showEvent(event);
  refresh();
}

void Page::hideEvent(QHideEvent *event) {
  QScrollArea::hideEvent(event);
  m_due.stop();
}

Query::Query(Page &page)
    : m_page(page), m_engine(page.document().backgroundEngine()) {
  page.m_queries.push_back(this);
  m_slow.setSingleShot(true);
  m_slow.setInterval(300);
  connect(&m_slow, &QTimer::timeout, this, [this] { setBusy(true); });
}

void Query::fades(std::vector<Section *> sections) {
  m_sections = std::move(sections);
}

void Query::begin() {
  m_pending = true;
  if (!m_slow.isActive())
    m_slow.start();
}

void Query::drop() {
  m_pending = false;
  m_slow.stop();
  setBusy(false);
}

void Query::setBusy(bool busy) {
  for (Section *section : m_sections)
    section->setBusy(busy);
}

} // namespace irscope::inspection
