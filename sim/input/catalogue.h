#pragma once

#include <string>
#include <vector>

namespace aiestall {

/// The files of one kind that come with the program.
struct CatalogueSection {
    struct Item {
        std::string name;
        std::string description;
        std::string file;
        std::vector<std::string> parameters;
    };

    std::string name;
    std::string title;
    std::vector<Item> items;
};

/// The sections whose names start with `kind`. Throws if there is none.
[[nodiscard]] std::vector<CatalogueSection> read_catalogue(const std::string& kind);

}  // namespace aiestall
