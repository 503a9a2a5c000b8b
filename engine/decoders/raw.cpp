// Camera raw through LibRaw: the sensor's values in its visible area, never demosaiced.
#include "engine/decoders/decoder.h"

#include <libraw.h>

#include <map>
#include <set>

namespace warptally {
namespace {

constexpr std::string_view cameraRaw = "camera raw";

class RawDecoder final : public Decoder {
public:
    explicit RawDecoder(InputFile file) : m_file(std::move(file)) {}

    DecoderListing list(const std::string& /*wanted*/) override { return DecoderListing::ofPictures(1); }

    Decoded open(const std::string& /*locator*/, std::uint64_t /*page*/, bool /*again*/) override {
        unpack();
        const libraw_image_sizes_t& sizes = m_raw.imgdata.sizes;
        const libraw_iparams_t& camera = m_raw.imgdata.idata;
        m_isMosaic = m_raw.imgdata.rawdata.raw_image != nullptr && camera.filters != 0;
        std::set<int> colors;
        bool repeats = m_isMosaic;
        for (int i = 0; i < 48 * 48 && m_isMosaic; ++i) {
            colors.insert(m_raw.COLOR(i / 48, i % 48));
            repeats &= m_raw.COLOR(i / 48, i % 48) == m_raw.COLOR(i / 48 % 2, i % 2);
        }
        m_side = repeats && colors.size() == 4 ? 2 : 1;
        const int channels = m_isMosaic ? *colors.rbegin() + 1 : camera.colors;
        if (channels < 1 || channels > 4 ||
            (!m_isMosaic && m_raw.imgdata.rawdata.raw_image != nullptr && channels != 1)) {
            refuseFeature(m_file, cameraRaw, "an unknown arrangement of colours");
        }
        DatasetInfo info = pictureInfo(m_file.path(), "camera raw", SampleType::U16, channelsOf(channels),
                                       divideUp(sizes.width, m_side), divideUp(sizes.height, m_side));
        describeLevels(info);
        if (m_isMosaic && (m_side == 1 || sizes.width % 2 != 0 || sizes.height % 2 != 0)) {
            info.declared.filler = unusedValue();
            info.notices.emplace_back("This sensor has more samples of one colour than of another. Where a colour has "
                                      "none, that is reported as left out.");
        }
        if (!m_isMosaic && channels > 1) {
            info.notices.emplace_back(
                "This file has every colour at every pixel. A camera or a converter has demosaiced it.");
        }
        return {info, {}, {}, [this, info](std::byte* pixels) { gather(info, pixels); }};
    }

private:
    void require(int status) {
        if (status == LIBRAW_FILE_UNSUPPORTED || status == LIBRAW_NOT_IMPLEMENTED) {
            refuseDamaged(m_file, cameraRaw,
                          std::string("LibRaw ") + LibRaw::version() + " does not know its camera or its compression");
        }
        if (status != LIBRAW_SUCCESS || m_raw.error_count() != 0) {
            refuseDamaged(m_file, cameraRaw,
                          status == LIBRAW_SUCCESS || status == LIBRAW_IO_ERROR
                              ? "its samples are cut short or make no sense"
                              : libraw_strerror(status));
        }
    }

    /// Some cameras' levels and margins are known only afterwards.
    void unpack() {
        require(m_raw.open_file(m_file.handle().alias().c_str()));
        if (m_raw.is_floating_point() != 0 || m_raw.is_fuji_rotated() != 0) {
            refuseFeature(m_file, cameraRaw,
                          m_raw.is_fuji_rotated() != 0 ? "a diagonal sensor" : "floating-point samples");
        }
        const libraw_image_sizes_t& sizes = m_raw.imgdata.sizes;
        requirePlausible(m_file.path(), std::uint64_t{2} * sizes.raw_width * sizes.raw_height,
                         m_file.size() / 1024 + 1);
        require(m_raw.unpack());
        const libraw_rawdata_t& data = m_raw.imgdata.rawdata;
        if ((data.raw_image == nullptr && data.color3_image == nullptr && data.color4_image == nullptr) ||
            sizes.left_margin + sizes.width > sizes.raw_width || sizes.top_margin + sizes.height > sizes.raw_height) {
            refuseDamaged(m_file, cameraRaw, "its visible area is not within its samples");
        }
    }

    Channels channelsOf(int count) const {
        using enum ChannelRole;
        const std::map<char, ChannelRole> roles{{'R', Red},  {'G', Green},   {'B', Blue},
                                                {'C', Cyan}, {'M', Magenta}, {'Y', Yellow}};
        Channels channels;
        for (const char letter : std::string_view(m_raw.imgdata.idata.cdesc, static_cast<std::size_t>(count))) {
            const Channel channel = count == 1               ? Gray
                                    : roles.contains(letter) ? Channel(roles.at(letter))
                                                             : numberedChannel(channels.size());
            channels.push_back(std::ranges::count(channels, channel) == 0 ? channel
                                                                          : Channel("second " + channel.name));
        }
        return channels;
    }

    /// The black level is a common one, plus one for each colour, plus a pattern.
    void describeLevels(DatasetInfo& info) {
        const libraw_colordata_t& color = m_raw.imgdata.color;
        const unsigned rows = color.cblack[4];
        const unsigned columns = color.cblack[5];
        const bool hasPattern =
            rows != 0 && columns != 0 && std::uint64_t{rows} * columns <= std::size(color.cblack) - 6;
        for (int channel = 0; channel < static_cast<int>(info.channelCount()); ++channel) {
            double sum = 0;
            double count = 0;
            for (int i = 0; i < 48 * 48 && hasPattern; ++i) {
                if (!m_isMosaic || m_raw.COLOR(i / 48, i % 48) == channel) {
                    sum += color.cblack[6 + i / 48 % rows * columns + i % 48 % columns];
                    ++count;
                }
            }
            info.declared.blackLevels.push_back(color.black + color.cblack[channel] + sum / std::max(count, 1.0));
        }
        info.declared.whiteLevel = color.maximum;
    }

    /// Calls `visit(row, column, channel, value)` for each sample of the visible area.
    template <class Visit>
    void forEachSample(unsigned channels, Visit visit) {
        const libraw_rawdata_t& data = m_raw.imgdata.rawdata;
        const libraw_image_sizes_t& sizes = m_raw.imgdata.sizes;
        const std::size_t step = data.raw_image != nullptr ? 1 : data.color3_image != nullptr ? 3 : 4;
        const ushort* const samples = step == 1 ? data.raw_image : step == 3 ? *data.color3_image : *data.color4_image;
        for (int row = 0; row < sizes.height; ++row) {
            const ushort* pixel =
                samples + std::size_t{sizes.raw_pitch} / 2 * (row + sizes.top_margin) + step * sizes.left_margin;
            for (int column = 0; column < sizes.width; ++column, pixel += step) {
                for (unsigned channel = 0; channel < std::min<std::size_t>(step, channels); ++channel) {
                    visit(row, column, m_isMosaic ? static_cast<unsigned>(m_raw.COLOR(row, column)) : channel,
                          pixel[channel]);
                }
            }
        }
    }

    Value unusedValue() {
        std::vector<std::uint8_t> used(1 << 16);
        forEachSample(1, [&](int, int, unsigned, ushort value) { used[value] = 1; });
        const auto unused = std::find(used.rbegin(), used.rend(), 0);
        if (unused == used.rend()) {
            refuseFeature(m_file, cameraRaw, "unequal colours together with all 65,536 values");
        }
        return static_cast<Value>(used.rend() - unused - 1);
    }

    void gather(const DatasetInfo& info, std::byte* pixels) {
        auto* const target = reinterpret_cast<std::uint16_t*>(pixels);
        const unsigned channels = info.channelCount();
        std::fill_n(target, info.samples(), static_cast<std::uint16_t>(info.declared.filler.value_or(0)));
        const unsigned shift = m_side - 1;
        forEachSample(channels, [&](int row, int column, unsigned channel, ushort value) {
            target[((row >> shift) * info.width + (column >> shift)) * channels + channel] = value;
        });
    }

    InputFile m_file;
    LibRaw m_raw;
    bool m_isMosaic = false;
    unsigned m_side = 1; ///< Of the square of the sensor that is one pixel here.
};

} // namespace

std::unique_ptr<Decoder> openDecoder(const InputFile& file) {
    return std::make_unique<RawDecoder>(file);
}

} // namespace warptally
