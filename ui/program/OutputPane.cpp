#include "ui/program/OutputPane.h"

#include "ui/style/Controls.h"
#include "ui/style/Theme.h"

#include <QScrollBar>

namespace irscope {
namespace {

/// Qt lays out a whole line again for each addition to it.
constexpr int kLongestLine = 2000, kMostLines = 10'000;

} // namespace

OutputPane::OutputPane() {
  setObjectName("programOutput");
  setAccessibleName("What the program printed");
  setLook(this, "bare");
  setReadOnly(true);
  setTabChangesFocus(true);
  setFont(codeFont());
  setMaximumBlockCount(kMostLines);
}

void OutputPane::restart() {
  clear();
  m_column = 0;
}

void OutputPane::add(const QString &text) { insert(text, {}); }

void OutputPane::addRemark(const QString &text) {
  QTextCharFormat bold;
  bold.setFontWeight(QFont::DemiBold);
  insert(m_column ? '\n' + text : text, bold);
}

void OutputPane::insert(const QString &text, const QTextCharFormat &format) {
  QString broken;
  for (QChar letter : text) {
    if (letter != '\n' && m_column >= kLongestLine &&
        !letter.isLowSurrogate()) {
      broken += '\n';
      m_column = 0;
    }
    broken += letter;
    m_column = letter == '\n' ? 0 : m_column + 1;
  }
  QScrollBar *bar = verticalScrollBar();
  bool follows = bar->value() == bar->maximum();
  QTextCursor cursor(document());
  cursor.movePosition(QTextCursor::End);
  cursor.insertText(broken, format);
  if (follows)
    bar->setValue(bar->maximum());
}

} // namespace irscope
