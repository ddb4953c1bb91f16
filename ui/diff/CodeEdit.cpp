#include "ui/diff/CodeEdit.h"

#include "ui/diff/SourceFile.h"
#include "ui/diff/SyntaxColor.h"
#include "ui/style/TextLine.h"

#include <QMimeData>
#include <QScrollBar>
#include <QSyntaxHighlighter>
#include <QToolTip>

namespace irscope {
namespace {

class Highlighter final : public QSyntaxHighlighter {
public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
  void highlightBlock(const QString &text) override {
    // One byte for each character keeps the offsets the same.
    std::string line = text.toLatin1().toStdString();
    for (const Token &token : tokenize(line)) {
      if (line.compare(token.start, 2, "//") == 0)
        return setFormat(token.start, text.size(), theme().faintText);
      setFormat(token.start, token.length, syntaxColor(token.kind));
    }
  }
};

} // namespace

CodeEdit::CodeEdit() {
  setFont(codeFont());
  setStyleSheet("QPlainTextEdit { border: none; border-radius: 0; }");
  setLineWrapMode(NoWrap);
  setTabChangesFocus(true);
  auto *highlighter = new Highlighter(document());
  onThemeChange(this, [this, highlighter] {
    QSignalBlocker quiet(this);
    highlighter->rehighlight();
  });
}

QString CodeEdit::text() const {
  return document()
      ->toRawText()
      .replace(QChar::ParagraphSeparator, '\n')
      .replace(QChar::LineSeparator, '\n');
}

void CodeEdit::replaceText(const QString &wanted) {
  if (wanted == text())
    return;
  QSignalBlocker quiet(this);
  int position = textCursor().position(), top = verticalScrollBar()->value();
  setPlainText(wanted);
  QTextCursor cursor = textCursor();
  cursor.setPosition(std::min<qsizetype>(position, wanted.size()));
  setTextCursor(cursor);
  verticalScrollBar()->setValue(top);
}

void CodeEdit::markFault(int line, int column) {
  QTextBlock block = document()->findBlockByNumber(line - 1);
  if (!block.isValid())
    return setExtraSelections({});
  QTextEdit::ExtraSelection row{QTextCursor(block)};
  QByteArray before = block.text().toUtf8().left(std::max(column - 1, 0));
  row.cursor.setPosition(block.position() + QString::fromUtf8(before).size());
  QTextEdit::ExtraSelection spot = row;
  row.format.setBackground(theme().removedWash);
  row.format.setProperty(QTextFormat::FullWidthSelection, true);
  spot.cursor.movePosition(spot.cursor.atBlockEnd() ? QTextCursor::Left
                                                    : QTextCursor::Right,
                           QTextCursor::KeepAnchor);
  spot.format.setBackground(theme().removed);
  spot.format.setForeground(theme().canvas);
  setExtraSelections({row, spot});
}

void CodeEdit::goToFault() {
  if (extraSelections().isEmpty())
    return;
  setTextCursor(extraSelections().front().cursor);
  setFocus();
}

void CodeEdit::insertFromMimeData(const QMimeData *source) {
  if (SourceFile::obstacleIn(source->text()).isEmpty())
    QPlainTextEdit::insertFromMimeData(source);
  else
    QToolTip::showText(mapToGlobal(cursorRect().bottomLeft()),
                       "That is too much text to paste here.", this);
}

} // namespace irscope
