// Text as people and their editors write it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace winnow {

/// Throws if a file starts with the byte-order mark of UTF-16.
void refuse_utf16(const std::string& path, std::string_view start);

/// The lines of a UTF-8 file, without a byte-order mark and without the blanks around them.
std::vector<std::string> read_lines(const std::string& path, std::size_t max_bytes);

std::vector<std::string> split(std::string_view text, char separator);

/// " (did you mean NAME?)" if `typed` could be a typo for one of the `known` names. Otherwise it is empty.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

/// The words with commas between them.
std::string joined(std::span<const std::string> words);
/// Like `joined`, but words beyond the first 20 are only counted.
std::string some_of(std::span<const std::string> words);

}  // namespace winnow
