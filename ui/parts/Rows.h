#pragma once

#include "ui/document/Frame.h"
#include "ui/parts/Parts.h"

namespace irscope::inspection {

struct Row {
  QString name;
  /// A line break starts a new line of the cell.
  QString value;
  /// A sentence under the row.
  QString note;
  /// Makes the name a link.
  std::function<void()> action;
  Change mark = Change::None;
  /// Only for a table.
  QString before;
};

/// Rows of plain text that can be clicked, or reached by keyboard.
class Rows : public QWidget {
  Q_OBJECT
public:
  /// More rows than this are counted, not shown.
  static constexpr size_t kMost = 100;

  explicit Rows(const QString &name);

  /// `total` counts rows that the caller did not bother to make.
  void set(std::vector<Row> rows, size_t total = 0);
  const std::vector<Row> &rows() const { return m_rows; }
  QRect rowRect(int index) const;

  int heightForWidth(int width) const override;

protected:
  static constexpr int kLine = 17, kPadding = 3;

  /// At most `limit` lines, the last of them cut short.
  static QStringList wrapped(const QString &text, const QFont &font, int width,
                             int limit);
  static Span nameOf(const Row &row, const QColor &plain);

  virtual int headerHeight() const { return 0; }
  /// Paints when given a painter, and returns the height needed, without the
  /// note.
  virtual int layOut(QPainter *painter, const Row &row,
                     const QRect &line) const = 0;
  virtual QColor washFor(const Row &) const { return Qt::transparent; }

  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void leaveEvent(QEvent *) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  const std::vector<int> &tops(int width) const;
  int layOutWithNote(QPainter *painter, const Row &row, int top,
                     int width) const;
  int rowAt(QPoint point) const;
  void point(int index);
  void activate(int index);

  std::vector<Row> m_rows;
  int m_pointed = -1;
  mutable std::vector<int> m_tops;
  mutable int m_topsWidth = -1;
};

/// Names at the left, with their marks, and values at the right.
class LinkList : public Rows {
public:
  using Rows::Rows;

protected:
  int layOut(QPainter *painter, const Row &row,
             const QRect &line) const override;
};

/// Values before and after a step, or one column when no row is marked.
class FieldTable : public Rows {
public:
  using Rows::Rows;

  void setFields(const Frame &frame, std::vector<Row> rows);

protected:
  int headerHeight() const override { return m_compares ? 24 : 0; }
  int layOut(QPainter *painter, const Row &row,
             const QRect &line) const override;
  QColor washFor(const Row &row) const override;
  void paintEvent(QPaintEvent *event) override;

private:
  struct Columns {
    QRect name, before, after;
  };
  Columns columnsOf(const QRect &line) const;

  QString m_beforeTitle, m_afterTitle;
  bool m_compares = false;
  int m_nameWidth = 0, m_valueWidth = 0;
};

} // namespace irscope::inspection
