#include "ui/shell/Toolbar.h"

#include "model/data/ImageFolder.h"
#include "ui/shell/ChoiceButton.h"
#include "ui/shell/Commands.h"
#include "ui/shell/Files.h"
#include "ui/shell/ImageForm.h"
#include "ui/shell/Menus.h"
#include "ui/shell/PassBrowser.h"
#include "ui/shell/PipelinePopup.h"
#include "ui/shell/QuantForm.h"
#include "ui/shell/SearchField.h"
#include "ui/style/Controls.h"
#include "ui/style/Icons.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr int kControlHeight = 32;
/// In a narrower window, Export is an icon alone.
constexpr int kRoomyWidth = 1440;

QPoint below(const QWidget *widget) {
  return widget->mapToGlobal(QPoint(0, widget->height() + 4));
}

/// Its right edge under the button's.
void dropDown(QMenu *menu, const QWidget *button) {
  menu->popup(below(button) -
              QPoint(menu->sizeHint().width() - button->width(), 0));
}

QPushButton *follow(QAction *action, QPushButton *button) {
  auto update = [action, button] {
    button->setEnabled(action->isEnabled());
    button->setChecked(action->isChecked());
  };
  button->setCheckable(action->isCheckable());
  button->setToolTip(action->toolTip());
  button->setAccessibleName(action->iconText());
  QObject::connect(action, &QAction::changed, button, update);
  QObject::connect(button, &QPushButton::clicked, action, [action, update] {
    action->trigger();
    update();
  });
  update();
  return button;
}

QWidget *makeLabel(const QString &text) {
  auto *label = new TextLine({{text, theme().mutedText}});
  label->setFixedWidth(label->sizeHint().width());
  return label;
}

QWidget *makeStepButtons(const Commands &commands) {
  QFrame *group = makeFrame("group");
  group->setFixedHeight(kControlHeight);
  QHBoxLayout *row = makeRow(group);
  for (auto [action, name] : {std::pair(commands.first, "first"),
                              {commands.previous, "previous"},
                              {commands.next, "next"},
                              {commands.last, "last"}}) {
    if (row->count())
      row->addWidget(makeRule(Qt::Vertical));
    QPushButton *button =
        follow(action, makeButton(name + QString("Step"), "", "icon"));
    button->setIcon(themedIcon(name, theme().text));
    button->setFixedSize(36, kControlHeight - 2);
    row->addWidget(button);
  }
  return group;
}

QWidget *makePlayButton(QAction *play) {
  QPushButton *button = follow(play, makeButton("play", "", "primary"));
  button->setFont(uiFont(13, QFont::DemiBold));
  button->setFixedSize(84, kControlHeight);
  auto show = [button](bool playing) {
    button->setText(playing ? "Pause" : "Play");
    button->setIcon(themedIcon(playing ? "pause" : "play", theme().canvas));
  };
  QObject::connect(play, &QAction::toggled, button, show);
  show(false);
  return button;
}

QWidget *makeViewSwitch(const Commands &commands) {
  QFrame *track = makeFrame("track");
  track->setFixedHeight(kControlHeight);
  QHBoxLayout *row = makeRow(track, {2, 2, 2, 2});
  for (QAction *view : commands.views) {
    QPushButton *button = follow(
        view, makeButton("view:" + view->text(), view->text(), "segment"));
    button->setFixedSize(
        widthOf({{view->text(), {}, uiFont(13, QFont::DemiBold)}}) + 26,
        kControlHeight - 4);
    row->addWidget(button);
  }
  return track;
}

} // namespace

Toolbar::Toolbar(Document &document, const Commands &commands, QWidget *parent)
    : QWidget(parent), m_document(document),
      m_pipeline(new ChoiceButton("pipeline", 84, 190)),
      m_data(new ChoiceButton("data", 84, 240)) {
  auto *searchField = new SearchField(document);
  connect(commands.find, &QAction::triggered, searchField, [searchField] {
    searchField->setFocus();
    searchField->selectAll();
  });
  connect(commands.find, &QAction::enabledChanged, searchField,
          &QWidget::setEnabled);
  searchField->setEnabled(commands.find->isEnabled());

  QHBoxLayout *row = makeRow(this, {14, 10, 8, 10}, 8);
  auto addGap = [row] {
    row->addSpacerItem(new QSpacerItem(4, 0, QSizePolicy::MinimumExpanding));
    row->setStretch(row->count() - 1, 1);
  };
  row->addWidget(makeOpenButtons(commands));
  row->addSpacing(8);
  row->addWidget(makeLabel("Pipeline"));
  row->addWidget(m_pipeline);
  row->addWidget(m_quantize = makeQuantButton());
  row->addWidget(makeLabel("Data"));
  row->addWidget(m_data);
  addGap();
  row->addWidget(makeStepButtons(commands));
  row->addWidget(makePlayButton(commands.play));
  addGap();
  row->addWidget(makeViewSwitch(commands));
  addGap();
  row->addWidget(searchField, 16);
  row->addWidget(m_export = makeExportButton(commands.save));
  row->addWidget(makeMenuButton(commands));

  connect(m_pipeline, &QPushButton::clicked, this, &Toolbar::choosePipeline);
  setSection(
      addAction("Browse all passes…", this,
                [this] { (new PassBrowser(m_document, window()))->open(); }),
      "Timeline");
  connect(m_data, &QPushButton::clicked, this, &Toolbar::chooseData);
  connect(&document, &Document::sourceChanged, this, &Toolbar::showSource);
  connect(&document, &Document::timelineChanged, this, &Toolbar::showSource);
  showSource();
}

void Toolbar::resizeEvent(QResizeEvent *) {
  bool isRoomy = width() >= kRoomyWidth;
  setLook(m_export, isRoomy ? "" : "square");
  m_pipeline->setMaximumWidth(isRoomy ? QWIDGETSIZE_MAX : 112);
  m_data->setMaximumWidth(isRoomy ? QWIDGETSIZE_MAX : 150);
  m_export->setText(isRoomy ? " Export" : "");
  m_export->setFixedWidth(isRoomy ? 88 : kControlHeight);
}

QWidget *Toolbar::makeOpenButtons(const Commands &commands) {
  QPushButton *open =
      follow(commands.open, makeButton("open", " Open", "part"));
  open->setIcon(themedIcon("open", theme().mutedText));
  open->setFont(uiFont(13, QFont::Medium));
  open->setFixedSize(76, kControlHeight - 2);
  QPushButton *more = makeIconButton("openRecent", "down", "Recent files");
  more->setFixedSize(22, kControlHeight - 2);
  QFrame *group = makeFrame("group");
  group->setFixedHeight(kControlHeight);
  QHBoxLayout *row = makeRow(group);
  row->addWidget(open);
  row->addWidget(makeRule(Qt::Vertical));
  row->addWidget(more);
  connect(more, &QPushButton::clicked, this, [this, group, &commands] {
    QMenu *menu = makePassingMenu(this);
    menu->addActions({commands.open, commands.newWindow});
    addRecentFiles(*menu, m_document);
    menu->popup(below(group));
  });
  return group;
}

QWidget *Toolbar::makeMenuButton(const Commands &commands) {
  QPushButton *button = follow(commands.menu, makeButton("menu", "", "icon"));
  button->setIcon(themedIcon("menu", theme().text));
  button->setFixedSize(kControlHeight, kControlHeight);
  connect(commands.menu, &QAction::triggered, this, [=, this, &commands] {
    QMenu *menu = makePassingMenu(this);
    menu->addAction(commands.palette);
    menu->addSeparator();
    for (const Section &section : sectionsOf(*window()))
      menu->addMenu(section.title)->addActions(section.actions);
    dropDown(menu, button);
  });
  return button;
}

QPushButton *Toolbar::makeExportButton(QAction *command) {
  QPushButton *button = follow(command, makeButton("export", ""));
  button->setIcon(themedIcon("export", theme().mutedText));
  button->setFont(uiFont(13, QFont::Medium));
  button->setFixedSize(kControlHeight, kControlHeight);
  connect(command, &QAction::triggered, this,
          [this, button] { dropDown(m_exportMenu, button); });
  return button;
}

QPushButton *Toolbar::makeQuantButton() {
  QPushButton *button =
      makeIconButton("quantize", "options", "Quantization mode and options");
  setLook(button, "square");
  button->setFixedSize(kControlHeight, kControlHeight);
  connect(button, &QPushButton::clicked, this, [this] {
    if (!m_quantForm)
      m_quantForm = new QuantForm(m_document, this);
    m_quantForm->popUp(below(m_pipeline));
  });
  return button;
}

void Toolbar::choosePipeline() {
  if (!m_pipelinePopup)
    m_pipelinePopup = new PipelinePopup(m_document, this);
  m_pipelinePopup->popUp(below(m_pipeline));
}

bool Toolbar::takeFailure(const wire::DiagnosticT &diagnostic) {
  return m_pipelinePopup && m_pipelinePopup->takeFailure(diagnostic);
}

void Toolbar::chooseData() {
  QMenu *menu = makePassingMenu(this);
  menu->addAction("Choose a file…\t.npz, .npy", this,
                  [this] { askForData(m_document, window()); });
  menu->addAction("Choose a folder of images…\t.png, .jpg", this,
                  [this] { askForImages(m_document, window()); });
  menu->addAction("Image options…", this,
                  [this] { askForImageOptions(m_document, window()); })
      ->setEnabled(holdsImages(m_document.source().data));
  menu->addAction("Random values", this,
                  [this] { setData(m_document, "random"); });
  menu->addAction("None", this, [this] { setData(m_document, ""); });
  menu->popup(below(m_data));
}

void Toolbar::showSource() {
  const wire::SourceT &source = m_document.source();
  auto timeline = m_document.timeline();
  m_pipeline->setEnabled(timeline != nullptr);
  m_quantize->setEnabled(timeline != nullptr);
  m_data->setEnabled(timeline != nullptr);
  // A lone preset's options give way first where there is little room.
  static const QRegularExpression kWithOptions(R"(^([\w-]+)\{([^{}]*)\}$)");
  QString pipeline = QString::fromStdString(source.pipeline);
  QRegularExpressionMatch parts = kWithOptions.match(pipeline);
  m_pipeline->setChoice(parts.hasMatch() ? parts.captured(1) : pipeline,
                        parts.captured(2));
  m_data->setChoice(
      QFileInfo(QDir::cleanPath(QString::fromStdString(source.data)))
          .fileName(),
      timeline && timeline->samples && !source.data.empty()
          ? counted(timeline->samples, "sample", "samples")
          : "");
}

} // namespace irscope
