#include "ui/inspect/AccountView.h"

#include "model/wire/Baseline.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"
#include "ui/style/Theme.h"

#include <QRegularExpression>
#include <QTextTable>
#include <QtMath>

namespace irscope::inspection {
namespace {

constexpr int kNameWidth = 102, kStageGap = 10;

QTextCharFormat ink(const QColor &color, QFont::Weight weight = QFont::Normal,
                    const QString &text = {}) {
  QTextCharFormat format;
  format.setFont(shapedFor(text, uiFont(12, weight)));
  format.setForeground(color);
  return format;
}

/// Raises what follows each "^".
void writeFormula(QTextCursor &cursor, const QString &formula) {
  static const QRegularExpression exponent("\\^(−?\\d+)");
  QTextCharFormat plain = ink(theme().text), raised = plain;
  raised.setVerticalAlignment(QTextCharFormat::AlignSuperScript);
  raised.setFont(uiFont(14));
  qsizetype done = 0;
  for (const QRegularExpressionMatch &match : exponent.globalMatch(formula)) {
    cursor.insertText(formula.mid(done, match.capturedStart() - done), plain);
    cursor.insertText(match.captured(1), raised);
    done = match.capturedEnd();
  }
  cursor.insertText(formula.mid(done), plain);
}

void writeEquations(QTextCursor &cursor, const wire::StageT &stage,
                    bool isLast) {
  QTextTableFormat format;
  format.setBorder(0);
  format.setCellSpacing(0);
  format.setCellPadding(0);
  format.setTopMargin(4);
  format.setBottomMargin(isLast ? 0 : kStageGap);
  format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
  format.setColumnWidthConstraints(
      {QTextLength(QTextLength::FixedLength, kNameWidth), QTextLength()});
  QTextTable *table =
      cursor.insertTable(int(stage.equations.size()), 2, format);
  QTextTableCellFormat cell;
  cell.setTopPadding(1.5);
  cell.setBottomPadding(1.5);
  for (int row = 0; const auto &equation : stage.equations) {
    for (int column : {0, 1})
      table->cellAt(row, column).setFormat(cell);
    table->cellAt(row, 0).firstCursorPosition().insertText(
        qt(equation->name), ink(theme().faintText));
    QTextCursor right = table->cellAt(row++, 1).firstCursorPosition();
    // A value stays with its equals sign.
    if (!equation->formula.empty())
      writeFormula(right, qt(equation->formula) + " =\u00a0");
    right.insertText(qt(equation->value).replace(' ', u'\u00a0'),
                     ink(theme().quantized, QFont::DemiBold));
  }
  cursor.movePosition(QTextCursor::End);
}

} // namespace

AccountView::AccountView(Document &document, const QString &name)
    : m_document(document) {
  setObjectName(name);
  setLook(this, "bare");
  setFocusPolicy(Qt::TabFocus);
  setOpenLinks(false);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  this->document()->setDocumentMargin(0);
  hide();
  connect(this, &QTextBrowser::anchorClicked, this, &AccountView::follow);
  onThemeChange(this, [this] { write(); });
}

void AccountView::set(Stages stages, int firstNumber) {
  m_stages.clear();
  for (const auto &stage : stages)
    m_stages.push_back(*stage);
  m_firstNumber = firstNumber;
  setHidden(m_stages.empty());
  write();
}

void AccountView::writeWords(QTextCursor &cursor, const wire::StageT &stage) {
  for (const auto &phrase : stage.words) {
    QString text = qt(phrase->text).replace('\n', ' ');
    QTextCharFormat format = ink(theme().mutedText, QFont::Normal, text);
    if (phrase->tensor.op() || phrase->hasStep) {
      format.setForeground(theme().accent);
      format.setAnchor(true);
      format.setAnchorHref(QString::number(m_links.size()));
      m_links.push_back(*phrase);
    }
    cursor.insertText(text, format);
  }
}

void AccountView::write() {
  m_links.clear();
  clear();
  QTextCursor cursor(document());
  cursor.beginEditBlock();
  for (int index = 0; const wire::StageT &stage : m_stages) {
    // A table is followed by an empty block already.
    if (cursor.block().length() > 1)
      cursor.insertBlock();
    QTextBlockFormat title;
    title.setTopMargin(index ? kStageGap : 0);
    title.setBottomMargin(2);
    cursor.setBlockFormat(title);
    QString number =
        m_firstNumber ? QString::number(m_firstNumber + index) + ". " : "";
    cursor.insertText(number + qt(stage.title),
                      ink(theme().text, QFont::DemiBold));
    cursor.insertBlock(QTextBlockFormat());
    writeWords(cursor, stage);
    if (!stage.equations.empty())
      writeEquations(cursor, stage, &stage == &m_stages.back());
    ++index;
  }
  cursor.endEditBlock();
  fitHeight();
}

void AccountView::fitHeight() {
  setFixedHeight(qCeil(document()->size().height()));
}

void AccountView::resizeEvent(QResizeEvent *event) {
  QTextBrowser::resizeEvent(event);
  fitHeight();
}

void AccountView::follow(const QUrl &link) {
  // A copy, since following it replaces the links.
  wire::PhraseT phrase = m_links.at(link.toString().toUInt());
  if (phrase.hasStep)
    m_document.goTo(wire::mainOf(phrase.step));
  if (phrase.tensor.op())
    m_document.select({phrase.tensor.op(), phrase.tensor}, true);
}

} // namespace irscope::inspection
