// What is read of a DICOM file's attributes. None of it is about the patient, and no free text is taken.
#pragma once

#include "engine/dataset/dataset.h"
#include "engine/io/file_bytes.h"

namespace warptally {

inline constexpr std::string_view dicom = "DICOM";

/// Files of one series must agree in this.
struct DicomPixels {
    unsigned rows = 0;
    unsigned columns = 0;
    unsigned samples = 1;
    unsigned bitsAllocated = 0;
    unsigned bitsStored = 0;
    bool isSigned = false;
    bool isFloat = false;

    SampleType type() const;
    std::uint64_t samplesInFrame() const { return std::uint64_t{rows} * columns * samples; }

    bool operator==(const DicomPixels&) const = default;
};

struct DicomHeader {
    DicomPixels pixels;
    std::uint64_t frames = 1;
    unsigned highBit = 0;
    bool isPlanar = false;
    std::string photometric;
    std::string transferSyntax;
    bool isBigEndian = false;
    bool isEncapsulated = false;

    std::uint64_t dataOffset = 0;
    std::string data; ///< Instead, where the pixels were read with the attributes, as those of a deflated file are.

    std::vector<Polynomial> scales; ///< One, or one for each frame.
    std::string unit;
    bool hasLookupTable = false;
    std::optional<ValueRange> padding;

    std::string series;
    std::optional<double> seriesNumber;
    std::optional<double> instanceNumber;
    std::optional<double> depth; ///< Of its position, along the normal of its plane.
    std::array<double, 3> normal{};
};

/// Nothing for a file that is no image, such as a report or a DICOMDIR. Throws DecodeError.
std::optional<DicomHeader> readDicomHeader(const InputFile& file);

} // namespace warptally
