// What each directory is, as slide scanners and microscopes mark it in their own ways.
#pragma once

#include "engine/formats/tiff/chain.h"

namespace warptally {

struct TiffRole {
    bool beside = false;     ///< A level of a pyramid, a thumbnail, a label or a picture of the whole slide.
    std::uint64_t scene = 0; ///< Only stains of one scene make a page.
    std::string stain = {};  ///< Equal for the planes of one stain.
    std::string name = {};   ///< Of that stain, where it has one.
};

struct TiffRoles {
    std::vector<TiffRole> ofDirectory; ///< Empty where the writer is none of these.
    std::string doubt;                 ///< Why its stains cannot be told apart, where that is so.
};

/// For Aperio, Philips, Ventana, Hamamatsu, Leica and Akoya slides, for Zeiss LSM, ScanImage, Micro-Manager and
/// FluoView stacks, and for Molecular Dynamics gels.
TiffRoles tiffRolesOf(const InputFile& file, const std::vector<TiffDirectory>& directories,
                      const std::stop_token& stop);

/// Whether a picture's name or description says that it is a label, a thumbnail or an overview, and nothing else.
bool namesSidePicture(std::string_view text);

} // namespace warptally
