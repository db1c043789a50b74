package startup

import (
	"os"
	"time"

	"govm/internal/cachedir"
)

// retryAfter is how long a failed build keeps runs from starting another.
const retryAfter = 10 * time.Minute

func (s *Snapshot) name() string { return cachedir.Name(s.key, cachedir.Snapshot) }

func (s *Snapshot) failureName() string { return cachedir.Name(s.key, cachedir.Failure) }

// WorthBuilding reports whether a build could be stored, none is running, and none has failed lately.
func (s *Snapshot) WorthBuilding() bool {
	if s.noFolder != nil {
		return false
	}
	note, err := os.Stat(s.folder.Path(s.failureName()))
	if err == nil && time.Since(note.ModTime()).Abs() < retryAfter {
		return false
	}
	draft, err := s.folder.Claim(s.name())
	if err == nil {
		draft.Discard()
	}
	return err == nil
}

func (s *Snapshot) noteFailure() {
	// If the note cannot be written, the next run tries again.
	_ = s.folder.Write(s.failureName(), []byte("govmd -Xshare:dump says why\n"))
}
