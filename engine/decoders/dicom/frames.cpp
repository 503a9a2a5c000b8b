#include "engine/decoders/dicom/frames.h"

#include "engine/dataset/interleave.h"
#include "engine/dataset/stored_samples.h"

#include <gdcmImage.h>
#include <gdcmSequenceOfFragments.h>

#include <set>

namespace warptally {
namespace {

/// Moves the stored bits down, and fills those above them with the sign.
void keepStoredBits(const DicomPixels& pixels, unsigned highBit, std::vector<std::byte>& samples) {
    kernels::withWord(pixels.bitsAllocated / 8, [&]<class Word>(Word) {
        const unsigned above = pixels.bitsAllocated - 1 - highBit;
        const unsigned spare = pixels.bitsAllocated - pixels.bitsStored;
        for (std::size_t i = 0; i < samples.size() / sizeof(Word); ++i) {
            const auto top = static_cast<Word>(wordAt<Word>(samples.data(), i) << above);
            const auto value = static_cast<Word>(
                pixels.isSigned ? static_cast<Word>(static_cast<std::make_signed_t<Word>>(top) >> spare)
                                : top >> spare);
            std::memcpy(&samples[i * sizeof value], &value, sizeof value);
        }
    });
}

/// As part 3 of the standard defines YBR_FULL, in C.7.6.3.1.2.
void ybrToRgb(std::vector<std::byte>& samples) {
    for (std::size_t at = 0; at + 2 < samples.size(); at += 3) {
        const auto luma = static_cast<float>(samples[at]);
        const float blue = static_cast<float>(samples[at + 1]) - 128;
        const float red = static_cast<float>(samples[at + 2]) - 128;
        const std::array colors{luma + 1.402F * red, luma - 0.344136F * blue - 0.714136F * red, luma + 1.772F * blue};
        std::ranges::transform(colors, &samples[at], [](float value) {
            return static_cast<std::byte>(static_cast<int>(std::clamp(value + 0.5F, 0.0F, 255.0F)));
        });
    }
}

} // namespace

DicomFrames::DicomFrames(InputFile file, DicomHeader header) : m_file(std::move(file)), m_header(std::move(header)) {
    requireDecodable(m_file.path(), m_header.pixels.samplesInFrame(), bytesOf(m_header.pixels.type()));
    if (m_header.isEncapsulated) {
        requirePlausible(m_file.path(), cappedProduct(m_header.pixels.samplesInFrame(), m_header.frames),
                         m_file.size());
        findFragments();
    }
    if (m_header.photometric.starts_with("YBR_PARTIAL") ||
        (m_header.photometric.starts_with("YBR_FULL") &&
         (m_header.pixels.bitsAllocated != 8 || m_header.pixels.samples != 3))) {
        refuseFeature(m_file, dicom, "luma and chroma other than YBR_FULL of 8 bits");
    }
}

void DicomFrames::findFragments() {
    constexpr std::uint64_t item = 0xe000fffe;
    constexpr std::uint64_t delimiter = 0xe0ddfffe;
    std::vector<Fragment> all;
    ByteCursor cursor(m_file, dicom, m_header.dataOffset, {});
    for (std::uint64_t tag = cursor.little(4); tag != delimiter; tag = cursor.little(4)) {
        if (tag != item) {
            refuseDamaged(m_file, dicom, "its pixels are not a sequence of fragments");
        }
        const std::uint64_t bytes = cursor.little(4);
        all.push_back({cursor.position(), bytes});
        cursor.skip(bytes);
    }
    cursor.skip(4); // The delimiter has a length too.
    // The first item is a table of where each frame starts. It may be empty.
    std::set<std::uint64_t> starts;
    const std::string table = all.empty() ? "" : bytesAt(m_file, all[0].offset, all[0].bytes);
    for (std::size_t at = 0; at < table.size(); at += 4) {
        starts.insert(littleAt(table, at, 4));
    }
    for (std::size_t i = 1; i < all.size(); ++i) {
        const auto beginsStream = [&] {
            const std::string marker = bytesAt(m_file, all[i].offset, 4);
            return marker.starts_with("\xff\xd8\xff") || marker == "\xff\x4f\xff\x51";
        };
        if (i == 1 || all.size() - 1 == m_header.frames ||
            (m_header.frames > 1 &&
             (starts.empty() ? beginsStream() : starts.contains(all[i].offset - all[1].offset)))) {
            m_fragments.emplace_back();
        }
        m_fragments.back().push_back(all[i]);
    }
    if (m_fragments.size() != m_header.frames) {
        refuseDamaged(m_file, dicom, "it does not have as many frames as it says");
    }
}

std::string DicomFrames::storedBytes(std::uint64_t offset, std::uint64_t count) const {
    return m_header.data.empty() ? bytesAt(m_file, m_header.dataOffset + offset, count)
                                 : m_header.data.substr(offset, count);
}

void DicomFrames::readPlain(std::uint64_t frame, std::vector<std::byte>& samples) const {
    const DicomPixels& pixels = m_header.pixels;
    const std::uint64_t count = pixels.samplesInFrame();
    if (pixels.bitsAllocated == 1) {
        const std::uint64_t skipped = frame * count % 8;
        const std::string bits = storedBytes(frame * count / 8, divideUp(skipped + count, 8));
        for (std::uint64_t i = 0; i < count; ++i) {
            samples[i] = static_cast<std::byte>(littleAt(bits, (skipped + i) / 8, 1) >> (skipped + i) % 8 & 1);
        }
    } else if (m_header.photometric == "YBR_FULL_422") { // Two lumas, and then the chroma of both.
        const std::string pairs = storedBytes(frame * (count / 3 * 2), count / 3 * 2);
        for (std::uint64_t i = 0; i < count; ++i) {
            samples[i] = static_cast<std::byte>(littleAt(pairs, i / 6 * 4 + (i % 3 == 0 ? i / 3 % 2 : 1 + i % 3), 1));
        }
    } else {
        const std::string stored = storedBytes(frame * samples.size(), samples.size());
        const unsigned planes = m_header.isPlanar ? pixels.samples : 1;
        if (stored.size() != samples.size()) {
            refuseCutShort(m_file, dicom);
        }
        interleave(reinterpret_cast<const std::byte*>(stored.data()), planes, count / planes, pixels.bitsAllocated / 8,
                   samples.data());
        if (m_header.isBigEndian) {
            swapBytes(samples, pixels.bitsAllocated / 8);
        }
    }
}

void DicomFrames::decompress(std::uint64_t frame, std::vector<std::byte>& samples) const {
    const DicomPixels& pixels = m_header.pixels;
    std::string stream;
    for (const Fragment& fragment : m_fragments.at(frame)) {
        stream += bytesAt(m_file, fragment.offset, fragment.bytes);
    }
    gdcm::Fragment fragment;
    fragment.SetByteValue(stream.data(), static_cast<std::uint32_t>(stream.size()));
    const gdcm::SmartPointer<gdcm::SequenceOfFragments> sequence = new gdcm::SequenceOfFragments;
    sequence->AddFragment(fragment);
    gdcm::DataElement element(gdcm::Tag(0x7fe0, 0x0010));
    element.SetValue(*sequence);
    element.SetVLToUndefined();
    gdcm::Image image;
    image.SetNumberOfDimensions(2);
    image.SetDimension(0, pixels.columns);
    image.SetDimension(1, pixels.rows);
    const auto small = [](unsigned number) { return static_cast<unsigned short>(number); };
    image.SetPixelFormat(gdcm::PixelFormat(small(pixels.samples), small(pixels.bitsAllocated), small(pixels.bitsStored),
                                           small(pixels.bitsStored - 1), pixels.isSigned ? 1 : 0));
    image.SetPhotometricInterpretation(pixels.samples == 1
                                           ? gdcm::PhotometricInterpretation::MONOCHROME2
                                           : gdcm::PhotometricInterpretation::GetPIType(m_header.photometric.c_str()));
    image.SetTransferSyntax(gdcm::TransferSyntax::GetTSType(m_header.transferSyntax.c_str()));
    image.SetDataElement(element);
    // The stream may have another size or depth than the attributes say, which GDCM then takes on.
    if (pixels.bitsAllocated == 1 || !image.GetBuffer(reinterpret_cast<char*>(samples.data())) ||
        image.GetBufferLength() != samples.size()) {
        refuseDamaged(m_file, dicom,
                      "GDCM cannot decode its pixels, whose transfer syntax is " + m_header.transferSyntax);
    }
    if (pixels.samples > 1 && image.GetPlanarConfiguration() == 1) {
        const std::vector<std::byte> planar = samples;
        interleave(planar.data(), pixels.samples, pixels.samplesInFrame() / pixels.samples, pixels.bitsAllocated / 8,
                   samples.data());
    }
}

void DicomFrames::decode(std::uint64_t frame, std::vector<std::byte>& samples) const {
    const DicomPixels& pixels = m_header.pixels;
    samples.assign(pixels.samplesInFrame() * bytesOf(pixels.type()), {});
    if (m_header.isEncapsulated) {
        decompress(frame, samples);
    } else {
        readPlain(frame, samples);
    }
    if (!pixels.isFloat && pixels.bitsStored < pixels.bitsAllocated) {
        const bool isRaised = !m_header.isEncapsulated && m_header.highBit >= pixels.bitsStored &&
                              m_header.highBit < pixels.bitsAllocated;
        keepStoredBits(pixels, isRaised ? m_header.highBit : pixels.bitsStored - 1, samples);
    }
    if (m_header.photometric.starts_with("YBR_FULL")) {
        ybrToRgb(samples);
    }
}

} // namespace warptally
