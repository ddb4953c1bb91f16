#include "ui/style/Settings.h"

#include "model/Error.h"
#include "model/system/TemporaryFolder.h"

#include <QCoreApplication>
#include <QSettings>

namespace irscope {

void useUserSettings() {
  QCoreApplication::setOrganizationName("irscope");
  QCoreApplication::setApplicationName("irscope");
}

void usePrivateSettings() {
  static int uses = 0;
  useUserSettings();
  QString place = "/dev/null";
  try {
    static TemporaryFolder folder("irscope-settings-");
    place = (folder.path() / std::to_string(++uses)).c_str();
  } catch (const Error &) { // NOLINT(bugprone-empty-catch): none are kept
  }
  // The file dialog's own settings go there too.
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, place);
}

} // namespace irscope
