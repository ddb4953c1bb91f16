#pragma once

#include <QWidget>

#include <functional>

class QTabBar;

namespace irscope {

class Document;
class PageStack;
namespace inspection {
class QuantPage;
}

/// The Op, Tensor and Quant inspectors of the document's selection.
class InspectorPanel : public QWidget {
  Q_OBJECT
public:
  enum Tab { Op, Tensor, Quant };

  explicit InspectorPanel(Document &document, QWidget *parent = nullptr);

  /// A further tab, after these three. Its page is made when it is first shown.
  void addPage(const QString &title, std::function<QWidget *(QWidget *)> make);
  void showTab(Tab tab);
  inspection::QuantPage &quantPage() const;
  /// Whether no request is outstanding.
  bool isSettled() const;

  QSize sizeHint() const override;

private:
  QTabBar *m_tabs;
  PageStack *m_pages;
};

} // namespace irscope
