#pragma once

#include "model/diff/Diff.h"
#include "ui/style/TextLine.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QLabel>

/// The small widgets that the inspectors' pages are made of.
namespace irscope::inspection {

/// Between a page's edge and its text.
constexpr int kMargin = 20;
/// How far a row's wash reaches into the margin.
constexpr int kBleed = 8;

/// Wrapped plain text, which takes no room while it is empty.
class Paragraph : public QLabel {
public:
  explicit Paragraph(const QString &name);
  void say(const QString &text);
};

/// A title with a badge for its change, over a line of detail.
class Heading : public QWidget {
public:
  explicit Heading(const QString &name);
  void set(const QString &title, const QString &detail,
           Change change = Change::None);

protected:
  void paintEvent(QPaintEvent *) override;

private:
  QRect badgeBox() const;

  TextLine *m_title;
  Paragraph *m_detail;
  QHBoxLayout *m_titleRow;
  Change m_change = Change::None;
};

/// A titled part of a page, under a rule.
class Section : public QWidget {
public:
  Section(const QString &name, const QString &title);

  void setTitle(const QString &title);
  void setNote(const QString &note);
  /// Fades what is shown, while something newer is on its way.
  void setBusy(bool busy);

  template <class Widget> Widget *add(Widget *widget) {
    m_body->layout()->addWidget(widget);
    // One with a text is known by that.
    if constexpr (!requires { widget->text(); })
      widget->setAccessibleName(m_title->accessibleName());
    return widget;
  }
  /// For a section that holds only rows.
  void letBleed();

private:
  TextLine *m_title, *m_noteLine;
  QWidget *m_body;
  QString m_note;
};

/// Values under small captions, in as many columns as fit.
class Figures : public QWidget {
  Q_OBJECT
public:
  struct Figure {
    QString caption, value;
    QColor color = theme().text;
  };

  explicit Figures(const QString &name);
  void set(std::vector<Figure> figures);
  QString valueOf(const QString &caption) const;

  int heightForWidth(int width) const override;

protected:
  void paintEvent(QPaintEvent *) override;

private:
  std::vector<int> columnWidths(int width) const;

  std::vector<Figure> m_figures;
};

/// Buttons of which one is down. Each is named `name` plus its text.
class Segments : public QFrame {
public:
  Segments(const QString &name, const QStringList &texts);

  int current() const { return m_buttons.checkedId(); }
  void setCurrent(int index) { m_buttons.button(index)->setChecked(true); }
  void onChoice(QObject *context, const std::function<void()> &chosen);

private:
  QButtonGroup m_buttons;
};

/// For a widget that fills the page's width and grows as it narrows.
void fitHeightToWidth(QWidget *widget);

} // namespace irscope::inspection
