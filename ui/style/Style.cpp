#include "ui/style/Style.h"

#include "ui/style/Settings.h"
#include "ui/style/Theme.h"

#include <QApplication>
#include <QFile>
#include <QIcon>
#include <QLabel>

// The macro works only outside of namespaces.
static void loadResources() { Q_INIT_RESOURCE(resources); }

namespace irscope {
namespace {

QColor disabledText() { return weaker(theme().faintText, 130); }

QPalette themePalette() {
  const Theme &t = theme();
  QPalette palette(t.panel, t.panel);
  for (auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                    QPalette::HighlightedText, QPalette::ToolTipText}) {
    palette.setColor(role, t.text);
    palette.setColor(QPalette::Disabled, role, disabledText());
  }
  palette.setColor(QPalette::Base, t.canvas);
  palette.setColor(QPalette::Button, t.canvas);
  palette.setColor(QPalette::ToolTipBase, t.canvas);
  palette.setColor(QPalette::AlternateBase, t.panel);
  palette.setColor(QPalette::Highlight, t.accentWash);
  palette.setColor(QPalette::PlaceholderText, t.faintText);
  palette.setColor(QPalette::Link, t.accent);
  palette.setColor(QPalette::Mid, t.border);
  return palette;
}

QString themeStyleSheet() {
  const Theme &t = theme();
  QFile file(":/widgets.qss");
  std::ignore = file.open(QIODevice::ReadOnly);
  QString sheet = file.readAll();
  // A name comes before any other that it begins with.
  const std::pair<const char *, QColor> colors[] = {
      {"@accentStrong", stronger(t.accent, 115)},
      {"@accentWash", t.accentWash},
      {"@accent", t.accent},
      {"@addedWash", t.addedWash},
      {"@added", t.added},
      {"@changedWash", t.changedWash},
      {"@changed", t.changed},
      {"@removedWash", t.removedWash},
      {"@removed", t.removed},
      {"@disabledText", disabledText()},
      {"@canvas", t.canvas},
      {"@panel", t.panel},
      {"@border", t.border},
      {"@outline", t.outline},
      {"@hover", t.hover},
      {"@text", t.text},
      {"@mutedText", t.mutedText},
      {"@faintText", t.faintText}};
  for (const auto &[name, color] : colors)
    sheet.replace(QLatin1String(name), color.name());
  return sheet.replace("@check", t.isDark ? "check-dark" : "check");
}

ThemeChoice currentChoice = ThemeChoice::Light;
bool isSystemDark = false;

const Theme &wantedTheme() {
  bool dark = currentChoice == ThemeChoice::System
                  ? isSystemDark
                  : currentChoice == ThemeChoice::Dark;
  return dark ? darkTheme() : lightTheme();
}

void restyle() {
  useTheme(wantedTheme());
  QApplication::setPalette(themePalette());
  qApp->setStyleSheet(themeStyleSheet());
}

/// Qt 6.4 tells of the desktop's theme only through its default palette.
void askSystem() {
  QPalette palette = QApplication::palette();
  isSystemDark = palette.window().color().lightness() <
                 palette.windowText().color().lightness();
}

class StyleKeeper final : public QObject {
public:
  using QObject::QObject;

  bool eventFilter(QObject *watched, QEvent *event) override {
    if (event->type() == QEvent::ThemeChange && watched->isWindowType()) {
      QApplication::setPalette(QPalette());
      askSystem();
      restyle();
    }
    // One label shows every tool tip, and is resized or moved for each.
    if ((event->type() == QEvent::Resize || event->type() == QEvent::Move) &&
        watched->inherits("QTipLabel"))
      if (auto *label = qobject_cast<QLabel *>(watched))
        label->setFont(shapedFor(label->text(), uiFont()));
    return false;
  }
};

} // namespace

void applyStyle(QApplication &application, ThemeChoice choice) {
  // A program that has not asked for the user's settings must not touch them.
  if (QApplication::organizationName().isEmpty())
    usePrivateSettings();
  loadResources();
  askSystem();
  currentChoice = choice;
  QApplication::setStyle("Fusion");
  QApplication::setFont(uiFont());
  QApplication::setWindowIcon(QIcon(":/icons/irscope.svg"));
  restyle();
  application.installEventFilter(new StyleKeeper(&application));
}

void setThemeChoice(ThemeChoice choice) {
  currentChoice = choice;
  if (&wantedTheme() != &theme())
    restyle();
}

ThemeChoice themeChoice() { return currentChoice; }

} // namespace irscope
