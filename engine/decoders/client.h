// A file whose library runs in processes of its own, so that a crash or an endless loop there is only a refusal.
#pragma once

#include "engine/dataset/container.h"
#include "engine/io/input_file.h"

namespace warptally {

struct DecoderProgram {
    std::string_view name;    ///< After "warptally-decode-".
    std::string_view format;  ///< For messages.
    std::string_view library; ///< The same.
};

/// Of a folder, `file` has only the path. Throws FileError, also where the program is not there, or Cancelled.
Container openWithDecoder(const DecoderProgram& program, const InputFile& file, const FileSource& source,
                          const std::stop_token& stop);

} // namespace warptally
