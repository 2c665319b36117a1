#include "web/server/import_monitor.hpp"

#include "book/error.hpp"

namespace bookctl {

ImportMonitor::Scope::Scope(ImportMonitor& monitor) : monitor_(&monitor) {
    const std::scoped_lock lock(monitor.mutex_);
    if (monitor.progress_) throw book::Error(book::ErrorCode::busy, "another import is running");
    monitor.progress_ = Progress{.phase = "uploading"};
    monitor.is_cancelled_ = false;
}

ImportMonitor::Scope::~Scope() {
    const std::scoped_lock lock(monitor_->mutex_);
    monitor_->progress_.reset();
}

void ImportMonitor::Scope::set_progress(const Progress& progress) const {
    const std::scoped_lock lock(monitor_->mutex_);
    if (monitor_->is_cancelled_)
        throw book::Error(book::ErrorCode::invalid_argument,
                          "the import was cancelled; the book is unchanged");
    monitor_->progress_ = progress;
}

std::optional<ImportMonitor::Progress> ImportMonitor::get_progress() const {
    const std::scoped_lock lock(mutex_);
    return progress_;
}

void ImportMonitor::cancel_import() {
    const std::scoped_lock lock(mutex_);
    is_cancelled_ = true;
}

}  // namespace bookctl
