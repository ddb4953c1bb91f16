#include "ui/shell/EntryList.h"

#include "ui/style/Controls.h"
#include "ui/style/Icons.h"
#include "ui/style/TextLine.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace irscope {

class EntryList::Model final : public QAbstractListModel {
public:
  using QAbstractListModel::QAbstractListModel;

  void reset(std::vector<Entry> replacement) {
    beginResetModel();
    entries = std::move(replacement);
    endResetModel();
  }
  int rowCount(const QModelIndex &parent) const override {
    return parent.isValid() ? 0 : int(entries.size());
  }
  QVariant data(const QModelIndex &index, int role) const override {
    if (!index.isValid())
      return {};
    const Entry &entry = entries[index.row()];
    if (role == Qt::ToolTipRole)
      return plainTip((entry.title + "\n" + entry.detail).trimmed());
    if (role == Qt::AccessibleDescriptionRole)
      return entry.detail + " " + entry.tag;
    return role == Qt::DisplayRole ? entry.title : QVariant();
  }

  std::vector<Entry> entries;
};

class EntryList::Delegate final : public QStyledItemDelegate {
public:
  Delegate(Model *model, int titleWidth)
      : QStyledItemDelegate(model), m_model(*model), m_titleWidth(titleWidth) {}

  void paint(QPainter *painter, const QStyleOptionViewItem &option,
             const QModelIndex &index) const override {
    const Entry &entry = m_model.entries[index.row()];
    const Theme &t = theme();
    painter->save();
    paintRowWash(*painter, option, option.state & QStyle::State_Selected);
    QRect box = option.rect.adjusted(18, 0, -18, 0);
    if (!entry.icon.isEmpty()) {
      paintIcon(*painter, {box.x(), box.y(), 16, box.height()}, entry.icon,
                entry.color);
      box.adjust(24, 0, 0, 0);
    }
    box = paintAtRight(*painter, box, {entry.tag, t.faintText, uiFont(12)});
    Spans title{{entry.title, entry.isEnabled ? t.text : t.faintText,
                 uiFont(13, QFont::Medium)}};
    paintSpans(*painter, box, title);
    box.adjust(std::max(m_titleWidth, widthOf(title) + 10), 0, 0, 0);
    if (box.width() > 30)
      paintSpans(*painter, box, {{entry.detail, t.mutedText, uiFont(12)}});
    painter->restore();
  }
  QSize sizeHint(const QStyleOptionViewItem &,
                 const QModelIndex &) const override {
    return {0, kRowHeight};
  }

private:
  const Model &m_model;
  int m_titleWidth;
};

bool isEnter(const QKeyEvent &event) {
  return event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter;
}

EntryList::EntryList(const QString &name, const QString &accessibleName,
                     int titleWidth)
    : m_model(new Model(this)) {
  setObjectName(name);
  setAccessibleName(accessibleName);
  makeBare(this);
  setModel(m_model);
  setItemDelegate(new Delegate(m_model, titleWidth));
}

void EntryList::setEntries(std::vector<Entry> entries) {
  m_model->reset(std::move(entries));
}

int EntryList::count() const { return m_model->rowCount({}); }

void EntryList::setCurrentRow(int row) { setCurrentIndex(m_model->index(row)); }

bool EntryList::steer(const QKeyEvent &event) {
  int page = height() / kRowHeight;
  int rows = QHash<int, int>{
      {Qt::Key_Up, -1},
      {Qt::Key_Down, 1},
      {Qt::Key_PageUp, -page},
      {Qt::Key_PageDown,
       page}}.value(event.key());
  if (rows && count())
    setCurrentRow(std::clamp(currentRow() + rows, 0, count() - 1));
  return rows;
}

void EntryList::focusInEvent(QFocusEvent *event) {
  if (currentRow() < 0 && (event->reason() == Qt::TabFocusReason ||
                           event->reason() == Qt::BacktabFocusReason))
    setCurrentRow(0);
  QListView::focusInEvent(event);
}

void EntryList::keyPressEvent(QKeyEvent *event) {
  if ((isEnter(*event) || event->key() == Qt::Key_Space) && currentRow() >= 0)
    Q_EMIT clicked(currentIndex());
  else
    QListView::keyPressEvent(event);
}

} // namespace irscope
