#pragma once

#include "engine/core/errors.h"

#include <string_view>

namespace warptally {

/// The one of `choices` for which `nameOfChoice` gives `name`. Throws UsageError, which lists all their names.
template <class Choices, class NameOfChoice>
auto choiceNamed(const Choices& choices, std::string_view name, Option option, NameOfChoice nameOfChoice) {
    std::string refusal = "there is no ";
    refusal.append(nameOf(option)).append(" '").append(name).append("'. Choose from");
    for (const auto& choice : choices) {
        const std::string_view known = std::invoke(nameOfChoice, choice);
        if (known == name) {
            return choice;
        }
        refusal.append(" ").append(known);
    }
    throw UsageError(option, refusal + ".");
}

} // namespace warptally
