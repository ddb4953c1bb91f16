#pragma once

#include "model/wire/Requests_generated.h"

#include <QDialog>

#include <map>

class QLabel;
class QLineEdit;
class QScrollArea;

namespace irscope {

class Document;
class EntryList;
class TextLine;

/// Lists irscope's and MLIR's passes and pipelines with their options, and adds
/// one to the end of the document's pipeline. It is deleted when it closes.
class PassBrowser final : public QDialog {
public:
  PassBrowser(Document &document, QWidget *parent);

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  QWidget *makeDetails();
  void filter();
  void showCurrent();
  /// The current pass, with the options that were changed.
  std::string chosenText() const;
  void showChosenText();
  void addChosen();

  Document &m_document;
  std::shared_ptr<const wire::CatalogT> m_catalog;
  std::vector<const wire::CatalogEntryT *> m_listed;
  const wire::CatalogEntryT *m_current = nullptr;
  std::map<std::string, std::string> m_values;
  QLineEdit *m_search;
  EntryList *m_list;
  TextLine *m_name, *m_chosen;
  QLabel *m_summary;
  QScrollArea *m_options;
  QPushButton *m_add;
};

} // namespace irscope
