#pragma once

#include <string>

class QWidget;

/// How far a panel is scrolled, told by a heading's words, since its pixels
/// differ with the window and the font.
namespace irscope {

/// The one nearest to the top edge; empty when the panel is not scrolled.
std::string headingAtTop(const QWidget &panel);
/// To the panel's beginning, if it has no such heading.
void scrollToHeading(QWidget &panel, const std::string &heading);

/// New content reaches its size one enclosing layout at a time.
void finishLayouts();

} // namespace irscope
