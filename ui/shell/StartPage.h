#pragma once

#include "ui/lessons/Lessons.h"

#include <QWidget>

namespace irscope {

class Document;

/// What the window shows until a file is open.
class StartPage final : public QWidget {
public:
  StartPage(Document &document, const std::vector<Lesson> &lessons);
};

} // namespace irscope
