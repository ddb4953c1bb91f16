#pragma once

#include <QWidget>

class QStackedWidget;
class QTabBar;

namespace irscope {

class Document;
namespace inspection {
class QuantPage;
}

/// The Op, Tensor and Quant inspectors of the document's selection.
class InspectorPanel : public QWidget {
  Q_OBJECT
public:
  enum Tab { Op, Tensor, Quant };

  explicit InspectorPanel(Document &document, QWidget *parent = nullptr);

  /// A further tab, after these three.
  void addPage(const QString &title, QWidget *page);
  void showTab(Tab tab);
  inspection::QuantPage &quantPage() const { return *m_quant; }
  /// Whether no request is outstanding.
  bool isSettled() const;

  QSize sizeHint() const override;

private:
  QTabBar *m_tabs;
  QStackedWidget *m_pages;
  inspection::QuantPage *m_quant;
};

} // namespace irscope
