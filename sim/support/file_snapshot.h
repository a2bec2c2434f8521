#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace aiestall {

/// The files of a design as they were first read. A design is read again for each variant and each
/// trial of its advice, and all of those must be of the same design, whatever happens on disk.
class FileSnapshot {
public:
    /// While it lives, what this thread reads comes from `snapshot`, or with null from the disk.
    /// Any number of threads may use one snapshot.
    class Use {
    public:
        explicit Use(FileSnapshot* snapshot) : outer_(in_use_) { in_use_ = snapshot; }
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;
        ~Use() { in_use_ = outer_; }

    private:
        FileSnapshot* outer_;
    };

    /// What `read` has first made of the file at `path`, in the `form` that a reader names.
    template <class Content, class Read>
    [[nodiscard]] static std::shared_ptr<const Content> keep(const std::string& path,
                                                             const std::string& form,
                                                             const Read& read) {
        FileSnapshot* snapshot = in_use_;
        if (snapshot == nullptr) return read();
        const std::scoped_lock lock(snapshot->mutex_);
        if (!snapshot->files_.contains(path) || !snapshot->files_[path].contains(form)) {
            const Use disk(nullptr);
            const std::shared_ptr<const Content> content = read();
            snapshot->files_[path][form] = content;
        }
        return std::static_pointer_cast<const Content>(snapshot->files_[path][form]);
    }
    /// Whether the snapshot in use has that file, which need not be on disk any more.
    [[nodiscard]] static bool has(const std::string& path) {
        if (in_use_ == nullptr) return false;
        const std::scoped_lock lock(in_use_->mutex_);
        return in_use_->files_.contains(path);
    }

private:
    static inline thread_local FileSnapshot* in_use_ = nullptr;

    std::mutex mutex_;
    std::map<std::string, std::map<std::string, std::shared_ptr<const void>>> files_;
};

}  // namespace aiestall
