#include "engine/formats/torch/pickle.h"

#include "engine/io/file_bytes.h"

#include <fmt/format.h>

#include <unordered_map>

namespace warptally {
namespace {

/// Its instructions are those of Python's pickletools.
class PickleMachine {
public:
    explicit PickleMachine(const std::function<std::string(std::uint64_t)>& take) : m_take(take) {}

    Pickle run() && {
        for (std::uint64_t steps = 0;; ++steps) {
            require(steps < mostSteps, "its pickle is past the limit of 8 million instructions");
            const char code = m_take(1)[0];
            if (code == '.') {
                m_pickle.root = pop();
                return std::move(m_pickle);
            }
            if (!pushValue(code) && !collect(code) && !call(code) && !rearrange(code)) {
                throw BadPickle(
                    fmt::format("its pickle has the instruction 0x{:02x}", static_cast<unsigned char>(code)));
            }
        }
    }

private:
    using Object = PickledObject;
    using Places = std::vector<std::uint32_t>;

    static constexpr std::uint64_t mostSteps = 8'000'000;

    static void require(bool holds, const char* cause = "its pickle makes no sense") {
        if (!holds) {
            throw BadPickle(cause);
        }
    }

    std::uint64_t number(unsigned bytes) { return littleAt(m_take(bytes), 0, bytes); }

    /// Only its start is kept, as nothing long is a name.
    std::string text(unsigned lengthBytes) {
        constexpr std::uint64_t mostKept = 1024;
        const std::uint64_t length = number(lengthBytes);
        std::string start = m_take(std::min(length, mostKept));
        for (std::uint64_t rest = length - start.size(); rest != 0;) {
            rest -= m_take(std::min<std::uint64_t>(rest, 1 << 20)).size();
        }
        return start;
    }

    std::string line() {
        std::string all;
        while (all += m_take(1), all.back() != '\n') {
            require(all.size() < 1024);
        }
        all.pop_back();
        return all;
    }

    void push(Object object) {
        m_stack.push_back(static_cast<std::uint32_t>(m_pickle.objects.size()));
        m_pickle.objects.push_back(std::move(object));
    }

    void pushInteger(std::int64_t value) { push({Object::Integer, value}); }

    Places popLast(std::size_t count) {
        require(count <= m_stack.size() - (m_marks.empty() ? 0 : m_marks.back()));
        Places places(m_stack.end() - static_cast<std::ptrdiff_t>(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return places;
    }

    Places popToMark() {
        require(!m_marks.empty());
        Places places = popLast(m_stack.size() - m_marks.back());
        m_marks.pop_back();
        return places;
    }

    std::uint32_t pop() { return popLast(1)[0]; }

    std::uint32_t top() {
        require(!m_stack.empty());
        return m_stack.back();
    }

    void append(const Places& places) {
        if (Object& list = m_pickle.objects[top()]; list.kind == Object::Sequence) {
            list.items.insert(list.items.end(), places.begin(), places.end());
        }
    }

    void setItems(const Places& places) {
        require(places.size() % 2 == 0 && top() != 0);
        Places& pairs = m_pickle.objects[top()].pairs;
        pairs.insert(pairs.end(), places.begin(), places.end());
    }

    bool pushValue(char code) {
        switch (code) {
        case 'G': // A float.
            m_take(8);
            [[fallthrough]];
        case 'N':
            m_stack.push_back(0);
            break;
        case '\x88': // True and False.
        case '\x89':
            pushInteger(code == '\x88' ? 1 : 0);
            break;
        case 'K':
        case 'M':
            pushInteger(static_cast<std::int64_t>(number(code == 'K' ? 1 : 2)));
            break;
        case 'J':
            pushInteger(static_cast<std::int32_t>(number(4)));
            break;
        case '\x8a': // Integers of any length.
        case '\x8b': {
            std::string bytes = text(code == '\x8a' ? 1 : 4);
            const bool fits = bytes.size() <= 8;
            bytes.resize(8, !bytes.empty() && static_cast<unsigned char>(bytes.back()) >= 0x80 ? '\xff' : '\0');
            fits ? pushInteger(static_cast<std::int64_t>(littleAt(bytes, 0, 8))) : m_stack.push_back(0);
            break;
        }
        case 'U': // Strings and bytes, by the size of their length.
        case 'C':
        case '\x8c':
            push({Object::Text, 0, text(1)});
            break;
        case 'T':
        case 'B':
        case 'X':
            push({Object::Text, 0, text(4)});
            break;
        case '\x8d':
        case '\x8e':
        case '\x96':
            push({Object::Text, 0, text(8)});
            break;
        default:
            return false;
        }
        return true;
    }

    bool collect(char code) {
        switch (code) {
        case ')': // An empty tuple, list and set.
        case ']':
        case '\x8f':
            push({Object::Sequence});
            break;
        case '\x85': // Tuples of one to three.
        case '\x86':
        case '\x87':
            push({.kind = Object::Sequence, .items = popLast(static_cast<unsigned char>(code) - 0x84U)});
            break;
        case 't':
        case 'l':
        case '\x91':
            push({.kind = Object::Sequence, .items = popToMark()});
            break;
        case '}':
            push({Object::Dictionary});
            break;
        case 'a':
        case 'e':
        case '\x90':
            append(code == 'a' ? popLast(1) : popToMark());
            break;
        case 's':
        case 'u':
            setItems(code == 's' ? popLast(2) : popToMark());
            break;
        default:
            return false;
        }
        return true;
    }

    bool call(char code) {
        switch (code) {
        case 'c': {
            const std::string from = line();
            push({Object::Global, 0, from + "." + line()});
            break;
        }
        case '\x93': {
            const Places parts = popLast(2);
            push({Object::Global, 0, (m_pickle[parts[0]].text + "." + m_pickle[parts[1]].text).substr(0, 128)});
            break;
        }
        case '\x92': // A new object, with keyword arguments.
            pop();
            [[fallthrough]];
        case '\x81':
        case 'R':
            push({.kind = Object::Call, .items = popLast(2)});
            break;
        case 'Q':
            push({.kind = Object::Persistent, .items = popLast(1)});
            break;
        case 'b': {
            const std::uint32_t state = pop();
            require(top() != 0);
            m_pickle.objects[top()].state = state;
            break;
        }
        default:
            return false;
        }
        return true;
    }

    bool rearrange(char code) {
        switch (code) {
        case '\x80': // The protocol, and the length of a frame.
        case '\x95':
            m_take(code == '\x80' ? 1 : 8);
            break;
        case '(':
            m_marks.push_back(m_stack.size());
            break;
        case '0':
        case '1':
            code == '0' ? popLast(1) : popToMark();
            break;
        case '2':
            m_stack.push_back(top());
            break;
        case 'q':
        case 'r':
        case '\x94': {
            const std::uint64_t key = code == '\x94' ? m_memo.size() : number(code == 'q' ? 1 : 4);
            m_memo[key] = top();
            break;
        }
        case 'h':
        case 'j': {
            const auto found = m_memo.find(number(code == 'h' ? 1 : 4));
            require(found != m_memo.end());
            m_stack.push_back(found->second);
            break;
        }
        default:
            return false;
        }
        return true;
    }

    const std::function<std::string(std::uint64_t)>& m_take;
    Pickle m_pickle{{Object{}}};
    Places m_stack;
    std::vector<std::size_t> m_marks;
    std::unordered_map<std::uint64_t, std::uint32_t> m_memo;
};

} // namespace

Pickle readPickle(const std::function<std::string(std::uint64_t)>& take) {
    return PickleMachine(take).run();
}

} // namespace warptally
