#pragma once

#include "engine/decoders/dicom/header.h"

namespace warptally {

/// The frames of one DICOM file. Its calls throw DecodeError.
class DicomFrames {
public:
    DicomFrames(InputFile file, DicomHeader header);

    const DicomHeader& header() const { return m_header; }
    /// Interleaved stored values, without the bits that are not theirs. Luma and chroma become red, green and blue.
    void decode(std::uint64_t frame, std::vector<std::byte>& samples) const;

private:
    struct Fragment {
        std::uint64_t offset;
        std::uint64_t bytes;
    };

    void findFragments();
    std::string storedBytes(std::uint64_t offset, std::uint64_t count) const;
    void readPlain(std::uint64_t frame, std::vector<std::byte>& samples) const;
    void decompress(std::uint64_t frame, std::vector<std::byte>& samples) const;

    InputFile m_file;
    DicomHeader m_header;
    std::vector<std::vector<Fragment>> m_fragments; ///< Of each frame.
};

} // namespace warptally
