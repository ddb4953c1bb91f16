#include "ui/diff/TextPanel.h"

#include "model/wire/Describe.h"
#include "ui/diff/SourceEditor.h"
#include "ui/diff/TextView.h"
#include "ui/document/Document.h"
#include "ui/style/Controls.h"
#include "ui/style/Marks.h"
#include "ui/style/TextLine.h"

#include <QtConcurrentRun>

namespace irscope {
namespace {

Spans summaryOf(const TextDiff &diff) {
  const Theme &t = theme();
  Spans spans{{"IR", t.text, uiFont(13, QFont::DemiBold)}};
  for (auto [change, count] : {std::pair(Change::Added, diff.added),
                               {Change::Changed, diff.changed},
                               {Change::Removed, diff.removed}})
    if (count)
      spans.push_back(
          {"    " + counted(count, "line ", "lines ") + wordFor(change),
           inkOf(change), uiFont(12, QFont::Medium)});
  if (spans.size() == 1)
    spans.push_back(
        {"    " + counted(diff.lines.size(), "line", "lines") +
             (diff.frame->step == diff.frame->beforeStep ? ""
                                                         : ", none changed"),
         t.mutedText, uiFont(12)});
  return spans;
}

/// The lines that define the selected weight, or else those of the selected op.
std::vector<uint32_t> linesOf(const TextDiff &diff,
                              const Selection &selection) {
  std::vector<uint32_t> opLines, valueLines;
  const wire::SnapshotT *snapshots[] = {diff.frame->after.get(),
                                        diff.frame->before.get()};
  int ops[2], values[2];
  for (int old : {0, 1}) {
    ops[old] = wire::findOp(*snapshots[old], selection.op);
    values[old] = selection.tensor
                      ? wire::findValue(*snapshots[old], *selection.tensor)
                      : -1;
  }
  for (uint32_t i = 0; i < diff.lines.size(); ++i) {
    const DiffLine &line = diff.lines[i];
    if (line.value >= 0 && line.value == values[line.isOld])
      valueLines.push_back(i);
    else if (line.value < 0 && line.op >= 0 && line.op == ops[line.isOld])
      opLines.push_back(i);
  }
  return valueLines.empty() ? opLines : valueLines;
}

} // namespace

TextPanel::TextPanel(Document &document, QWidget *parent)
    : QWidget(parent), m_document(document),
      m_header(makeRow(nullptr, {16, 4, 10, 4}, 2)), m_summary(new TextLine),
      m_previous(makeIconButton("previousChange", "up", "Previous change")),
      m_next(makeIconButton("nextChange", "down", "Next change")),
      m_edit(makeButton("editSource", "", "flat")), m_sourceTitle(new TextLine),
      m_view(new TextView) {
  m_view->setObjectName("irText");
  m_view->setAccessibleName("IR text");
  m_edit->setCheckable(true);
  m_edit->setToolTip("The timeline follows what you type. The file is written "
                     "only when you save it.");
  m_sourceTitle->hide();
  m_header->addWidget(m_summary, 1);
  m_header->addWidget(m_sourceTitle, 1);
  m_header->addWidget(m_previous);
  m_header->addWidget(m_next);
  m_header->addWidget(m_edit);
  QVBoxLayout *column = makeColumn(this);
  column->addLayout(m_header);
  column->addWidget(makeRule());
  column->addWidget(m_view, 1);

  connect(m_previous, &QPushButton::clicked, this, [this] { goToChange(-1); });
  connect(m_next, &QPushButton::clicked, this, [this] { goToChange(1); });
  addAction("Previous change in the text", Qt::SHIFT | Qt::Key_F7, m_previous,
            &QPushButton::click);
  addAction("Next change in the text", Qt::Key_F7, m_next, &QPushButton::click);
  connect(m_view, &TextView::lineClicked, this, &TextPanel::selectLine);
  connect(&m_diffing, &QFutureWatcherBase::finished, this, [this] {
    if (!m_diffing.isCanceled())
      showDiff(m_diffing.result());
  });
  connect(&document, &Document::frameChanged, this, &TextPanel::refresh);
  connect(&document, &Document::graphChanged, this, &TextPanel::refresh);
  connect(&document, &Document::selectionChanged, this,
          [this] { showSelection(true); });
  connect(m_edit, &QPushButton::toggled, this, &TextPanel::setEditing);
  addAction("Edit the source", Qt::Key_F4, m_edit, &QPushButton::click);
  connect(&document, &Document::timelineChanged, this,
          &TextPanel::offerEditing);
  offerEditing();
}

bool TextPanel::isSettled() const {
  return (!isVisible() || !m_busy) && (!m_editor || m_editor->isSettled());
}

void TextPanel::offerEditing() {
  bool isPossible = SourceEditor::canEdit(m_document);
  bool isEdited = !m_document.source().editedText.empty();
  if (!isPossible)
    m_edit->setChecked(false);
  m_edit->setEnabled(isPossible);
  m_edit->setVisible(isPossible);
  m_edit->setText(m_edit->isChecked() ? "Show the listing"
                  : isEdited          ? "Show the edited source"
                                      : "Edit the source");
  m_sourceTitle->setSpans(
      {{"Source", theme().text, uiFont(13, QFont::DemiBold)},
       {isEdited ? "    edited, not saved" : "", theme().changedText,
        uiFont(12, QFont::Medium)}});
}

void TextPanel::setEditing(bool isEditing) {
  if (!m_editor) {
    m_editor = new SourceEditor(m_document);
    static_cast<QBoxLayout *>(layout())->addWidget(m_editor, 1);
    m_header->insertWidget(m_header->indexOf(m_edit), m_editor->controls());
  }
  for (QWidget *part : QWidgetList{m_summary, m_previous, m_next, m_view})
    part->setHidden(isEditing);
  for (QWidget *part :
       QWidgetList{m_sourceTitle, m_editor, m_editor->controls()})
    part->setVisible(isEditing);
  (isEditing ? static_cast<QWidget *>(m_editor) : m_view)->setFocus();
  offerEditing();
}

void TextPanel::showEvent(QShowEvent *) {
  refresh();
  showSelection(true);
}

void TextPanel::refresh() {
  FramePtr frame = m_document.frame();
  if (!isVisible() || !frame ||
      (frame == m_frame && m_document.graph() == m_graph))
    return;
  m_frame = frame;
  m_graph = m_document.graph();
  m_busy = true;
  ++m_request;
  m_diffing.setFuture({});
  auto compare = [this, frame](const TextPtr &before, const TextPtr &after) {
    m_diffing.setFuture(QtConcurrent::run([=] {
      return std::make_shared<const TextDiff>(diffTexts(frame, before, after));
    }));
  };
  fetch(frame->beforeStep, frame->before, [=, this](const TextPtr &before) {
    if (frame->step == frame->beforeStep)
      return compare(before, before);
    fetch(frame->step, frame->after, std::bind_front(compare, before));
  });
}

void TextPanel::fetch(wire::StepId step, const SnapshotPtr &snapshot,
                      const Done &done) {
  if (wire::findGraph(*snapshot, m_graph) < 0)
    return done(nullptr);
  wire::GetTextT request;
  request.step = step;
  request.graph = m_graph;
  m_document.engine().ask<wire::TextT>(
      request, this,
      [this, done, asked = m_request](const Answer<wire::TextT> &answer) {
        if (asked != m_request)
          return;
        if (answer.value)
          return done(answer.value);
        showDiff(std::make_shared<const TextDiff>(TextDiff{m_frame}));
        m_summary->setSpans({{answer.error, theme().removed}});
        m_frame = nullptr;
      });
}

void TextPanel::showDiff(std::shared_ptr<const TextDiff> diff) {
  m_busy = false;
  m_summary->setSpans(summaryOf(*diff));
  const auto &lines = diff->lines;
  m_changes.clear();
  for (uint32_t i = 0; i < lines.size(); ++i)
    if (lines[i].change != Change::None &&
        (i == 0 || lines[i - 1].change == Change::None))
      m_changes.push_back(i);
  m_previous->setEnabled(!m_changes.empty());
  m_next->setEnabled(!m_changes.empty());
  m_view->setDiff(diff);
  showSelection(m_changes.empty());
  if (m_changes.empty())
    return;

  // Constants gather at the top, far from the ops that tell what happened.
  auto op = std::ranges::find_if(lines, [](const DiffLine &line) {
    return line.change != Change::None && line.op >= 0 && line.value < 0;
  });
  uint32_t first = op == lines.end() ? m_changes.front() : op - lines.begin();
  m_change = std::ranges::upper_bound(m_changes, first) - m_changes.begin() - 1;
  m_view->revealLine(first);
}

void TextPanel::goToChange(int direction) {
  int count = m_changes.size();
  m_change = (m_change + direction + count) % count;
  m_view->revealLine(m_changes[m_change]);
  selectLine(m_changes[m_change]);
}

void TextPanel::showSelection(bool reveal) {
  if (!m_view->diff() || !isVisible())
    return;
  std::vector<uint32_t> lines =
      linesOf(*m_view->diff(), m_document.selection());
  bool inView = std::ranges::any_of(lines, [this](uint32_t line) {
    return m_view->viewport()->rect().intersects(m_view->lineRect(line));
  });
  if (reveal && !lines.empty() && !inView)
    m_view->revealLine(lines.front());
  m_view->setHighlightedLines(std::move(lines));
}

void TextPanel::selectLine(uint32_t index) {
  const DiffLine &line = m_view->diff()->lines[index];
  const wire::SnapshotT &snapshot = m_view->diff()->snapshotOf(line);
  if (auto port =
          line.value < 0 ? std::nullopt : firstReader(snapshot, line.value))
    m_document.select({port->op(), port}, true);
  else if (line.op >= 0)
    m_document.select({snapshot.ops[line.op]->id}, true);
}

} // namespace irscope
